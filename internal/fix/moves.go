package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// evidence has, for each family whose list was already edited, what became of its objects.
type evidence map[facts.FamilyID]match.Report

// findEvidence works out the edits as migrate would: from a plan in which the families
// have their names, and no moves. It refuses a family whose edit stays in doubt.
func (f Fix) findEvidence(ctx context.Context, decisions decision.Set, seen observation) (decision.Set, evidence, error) {
	if !slices.ContainsFunc(decisions.All, func(d decision.Decision) bool { return d.Edited }) {
		return decisions, nil, nil
	}
	// That plan needs no provider, so nothing has to be installed for it.
	plain := decisions.Revised(func(d decision.Decision) decision.Decision {
		if !d.HasNames() {
			return d.Refused("")
		}
		d.To = decision.Plain
		return d
	})
	rewritten, err := rewrite.Rewrite(plain, rewrite.Options{Moves: seen.movesByPosition(plain)})
	if err != nil {
		return decisions, nil, err
	}
	var report match.Report
	err = f.temporarily(rewritten.Changes, func() (err error) {
		_, report, err = f.planAndAnalyse(ctx, "Finding out which items were edited", seen.dialect)
		return err
	})
	if errors.Is(err, tfcli.ErrFailed) {
		err = fmt.Errorf("The list was edited, and the plan to find out how has failed, so every file is left as it was. "+
			"Undo the edit, and run fix again.\n\n%w", err)
	}
	found, inDoubt := evidence{}, map[facts.FamilyID]bool{}
	for _, o := range report {
		if d := decisions.At(o.Address); d.Edited {
			found[d.ID()] = append(found[d.ID()], o)
			if len(o.Probable)+len(o.Shifts)+len(o.Unresolved) > 0 {
				inDoubt[d.ID()] = true
			}
		}
	}
	if err != nil || len(inDoubt) == 0 {
		return decisions, found, err
	}
	return f.findEvidence(ctx, decisions.Revised(func(d decision.Decision) decision.Decision {
		if inDoubt[d.ID()] {
			return d.Refused("its list was edited since it was applied, and nothing in the plan shows which item each instance is. " + undoTheEdit)
		}
		return d
	}), seen)
}

// movesByPosition takes index i to the name of item i, where the list is as it was applied.
func (seen observation) movesByPosition(decisions decision.Set) (moves []address.Move) {
	for _, d := range decisions.All {
		for _, at := range seen.deployed[d.ID()].existing {
			if to := decisions.Rekeyed(at); d.HasNames() && !d.Edited && to.Last().Key != at.Last().Key {
				moves = append(moves, address.Move{From: to.WithKey(at.Last().Key), To: to})
			}
		}
	}
	return moves
}

// stateMoves returns what takes this state's objects to their names.
func (seen observation) stateMoves(decisions decision.Set, found evidence) (moves []address.Move, slots []rewrite.SlotsImport) {
	moves = seen.movesByPosition(decisions)
	for _, d := range decisions.All {
		imports := map[string]rewrite.SlotsImport{}
		remember := func(old address.Address, key string) {
			module := decisions.Numbered(old.Module())
			if imports[module.String()].Indexes == nil {
				imports[module.String()] = rewrite.SlotsImport{Family: d.ID(), Module: module, Indexes: map[string]int{}}
			}
			imports[module.String()].Indexes[key], _ = old.Last().Key.Position()
		}
		for _, o := range found.on(d) {
			for _, m := range o.Moves {
				moves = append(moves, address.Move{From: decisions.Numbered(m.From), To: decisions.Numbered(m.To)})
				remember(m.From, m.To.Last().Key.Text())
			}
			// Reserve the deleted item's number, so that no new item gets it in the
			// apply that frees it.
			for _, gone := range o.Gone {
				remember(gone.Address, "(deleted item "+gone.Address.Last().Key.Text()+")")
			}
		}
		for _, module := range slices.Sorted(maps.Keys(imports)) {
			slots = append(slots, imports[module])
		}
	}
	if len(moves) > 0 {
		moves = migrate.WithImplied(seen.plan, moves, migrate.MovesOfRoot(decisions.Tree.Root()))
	}
	return moves, slots
}

func (e evidence) on(d decision.Decision) match.Report {
	if !d.Edited {
		return nil
	}
	return e[d.ID()]
}
