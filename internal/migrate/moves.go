package migrate

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// movesIn returns a report's moves. With forget, it adds those that drop the gone
// instances from the state.
func movesIn(report match.Report, forget bool) []address.Move {
	var moves []address.Move
	for _, o := range report {
		for _, m := range o.Moves {
			moves = append(moves, m.Move)
		}
		for _, gone := range o.Gone {
			if forget && !gone.Forgotten {
				moves = append(moves, address.Forgetting(gone.Address))
			}
		}
	}
	return moves
}

// without returns the moves whose sources none of the others have.
func without(moves, others []address.Move) []address.Move {
	taken := map[string]bool{}
	for _, m := range others {
		taken[m.From.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(moves), func(m address.Move) bool { return taken[m.From.String()] })
}

// WithImplied adds the implied moves that must now be written out, unless they are. The
// CLI moves an object between [0] and no key by itself, but stops once any moved block
// names that resource.
func WithImplied(p *plan.Plan, moves, written []address.Move) []address.Move {
	named := map[string]bool{}
	for _, m := range moves {
		named[m.From.InConfiguration().String()], named[m.To.InConfiguration().String()] = true, true
	}
	var implied []address.Move
	for _, o := range p.Objects {
		for depth := range min(len(o.Previous), len(o.Address)) {
			was, at := o.Previous[depth], o.Address[:depth+1]
			keys := []address.Key{was.Key, at.Last().Key}
			if was.Type == at.Last().Type && was.Name == at.Last().Name &&
				slices.Contains(keys, address.Key{}) && slices.Contains(keys, address.Index(0)) &&
				named[at.InConfiguration().String()] {
				implied = append(implied, without([]address.Move{{From: at.WithKey(was.Key), To: at}}, implied)...)
			}
		}
	}
	return append(moves, without(implied, written)...)
}

// IsFromCLIBefore reports whether a plan says that an earlier release made it.
func IsFromCLIBefore(p *plan.Plan, release string) bool {
	v, err := version.NewVersion(p.CLIVersion)
	return err == nil && v.Core().LessThan(version.Must(version.NewVersion(release)))
}

func checkCanForget(p *plan.Plan, moves []address.Move) error {
	tooOld := IsFromCLIBefore(p, "1.11")
	for _, m := range moves {
		if !m.Forget {
			continue
		}
		if tooOld {
			return message.Error(fmt.Sprintf(
				"--forget needs Terraform or OpenTofu 1.11, and this plan is from %s.", p.CLIVersion),
				"Upgrade, or run migrate without it and drop the gone instances with state rm.")
		}
		if _, declared := p.Blocks[m.From.InConfiguration().String()]; declared && m.From.Last().Key.IsNone() {
			return message.Error(fmt.Sprintf("--forget cannot drop %s: it has no key, and its block is still declared.", m.From),
				"Nothing was written. Drop it with state rm, and run migrate again.")
		}
	}
	return nil
}

// checkMoves checks, in a plan made after the moves were written, that each took
// its objects from its source and left them at its destination.
func checkMoves(p *plan.Plan, moves []address.Move) error {
	// These hold each object's address, and those of the modules around it.
	occupied, kept, forgotten := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, o := range p.Objects {
		if !o.Existed() {
			continue
		}
		for depth := range o.Address {
			at := o.Address[:depth+1].String()
			occupied[at] = true
			kept[at] = kept[at] || o.Previous != nil && o.Remains()
			forgotten[at] = forgotten[at] || o.Action == plan.Forget
		}
	}
	var problems message.Problems
	for _, m := range moves {
		switch {
		case occupied[m.From.String()]:
			problems.Add(fmt.Sprintf("%s did not move to %s.", m.From, m.To),
				"Check that the CLI reads the file that has the block, and that the destination is free.")
		case m.Forget && !forgotten[m.To.String()]:
			problems.Add(fmt.Sprintf("%s would not be forgotten.", m.From), "Upgrade the CLI, or drop it with state rm.")
		case !m.Forget && !kept[m.To.String()] && (!m.To.IsModule() || !occupied[m.To.String()]):
			problems.Add(fmt.Sprintf("%s did not arrive at %s.", m.From, m.To),
				"Check the moved blocks that already exist, in modules too.")
		}
	}
	return problems.Err()
}
