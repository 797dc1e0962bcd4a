package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/proof"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A test asks the CLI about one root of a rewrite that has been written. It returns what check finds
// in the plan, if it makes one, and what is wrong with the rewrite.
type test func(context.Context, *edit.Transaction, draft, *root) (match.Report, []proof.Violation, error)

// writeAndTest keeps a rewrite that passes a test. A family that fails goes from names to
// numbers, or else is left, and the others are tried again.
func (f Fix) writeAndTest(ctx context.Context, d draft, try test) (draft, error) {
	for len(d.Changes) > 0 {
		transaction := f.hold.Begin()
		findings, violations, err := writeAndTry(ctx, transaction, d, try)
		if len(violations) == 0 {
			d.findings = findings
			return d, transaction.Finish(err)
		}
		if err := transaction.Undo(); err != nil {
			return d, err
		}
		blamed, err := f.blame(ctx, d, violations, try)
		if err != nil {
			return d, err
		}
		d, err = f.rewrite(ctx, d.choices.revised(func(c choice) choice {
			switch v, failed := blamed[c.ID()]; {
			case !failed:
				return c
			case c.HasNames() && f.Keys == Auto:
				return d.seen.withNumbers(c, "the rewrite with names changed the plan")
			default:
				return refused(c, "its rewrite did not pass. "+v.Fact+" "+strings.TrimSuffix(v.Remedy, "."))
			}
		}), d.seen, d.evidence)
		if err != nil {
			return d, err
		}
	}
	return d, nil
}

func writeAndTry(
	ctx context.Context, transaction *edit.Transaction, d draft, try test,
) (findings match.Report, all []proof.Violation, _ error) {
	if err := transaction.Write(d.Changes...); err != nil {
		return nil, nil, err
	}
	for _, r := range d.seen.roots {
		found, violations, err := try(ctx, transaction, d, r)
		if err != nil {
			return nil, nil, inFolder(r.Stack, err)
		}
		for _, v := range violations {
			if r.Dir != "." {
				v.Fact = "In " + message.Visible(r.Dir) + ": " + v.Fact
			}
			all = append(all, v)
		}
		findings = append(findings, found...)
	}
	return findings, all, nil
}

// blame returns the families at fault, each with its violation. Where no violation points
// at just one, it halves the suspects until it has the first whose conversion fails.
func (f Fix) blame(
	ctx context.Context, d draft, violations []proof.Violation, try test,
) (map[facts.FamilyID]proof.Violation, error) {
	blamed, unrelated := map[facts.FamilyID]proof.Violation{}, message.Problems{}
	for _, v := range slices.Backward(violations) {
		if len(v.Families) == 0 {
			unrelated.Add(v.Fact, "It does not refer to a converted block. If it differs between any two plans, use --no-plan.")
		} else if len(v.Families) == 1 && v.Remedy != rejected {
			blamed[v.Families[0]] = v
		}
	}
	switch {
	case len(blamed) > 0:
		return blamed, nil
	case unrelated.Len() > 0:
		return nil, fmt.Errorf("The rewrite is not proven, so every file is left as it was.\n\n%w", unrelated.Err())
	}
	culprit, suspects := violations[0], violations[0].Families
	// Converting the first passes suspects is fine, and converting the first fails is not.
	passes, fails := -1, len(suspects)
	for fails-passes > 1 {
		half := (passes + fails) / 2
		fewer, err := f.rewrite(ctx, d.choices.revised(func(c choice) choice {
			if slices.Contains(suspects[half:], c.ID()) {
				return refused(c, "")
			}
			return c
		}), d.seen, d.evidence)
		if err != nil {
			return nil, err
		}
		transaction := f.hold.Begin()
		_, found, err := writeAndTry(ctx, transaction, fewer, try)
		if err = errors.Join(err, transaction.Undo()); err != nil {
			return nil, err
		}
		if len(found) > 0 {
			culprit, fails = found[0], half
		} else {
			passes = half
		}
	}
	if fails == 0 {
		return nil, message.Error("The rewrite is not proven, so every file is left as it was.\n\n"+culprit.Fact,
			"It fails with none of the blocks converted too. Check that it plans, and run fix again.")
	}
	return map[facts.FamilyID]proof.Violation{suspects[fails-1]: culprit}, nil
}

// prove compares a plan of the rewritten code with the first.
func (Fix) prove(
	ctx context.Context, transaction *edit.Transaction, d draft, r *root,
) (match.Report, []proof.Violation, error) {
	if err := install(ctx, transaction, r.Stack, d.needsProvider(r)); errors.Is(err, tfcli.ErrFailed) {
		return nil, nil, fmt.Errorf("The provider keyedtf/keyed could not be installed, so every file is left as it was. "+
			"Install it first, or use --plain.\n\n%w", err)
	} else if err != nil {
		return nil, nil, err
	}
	after, report, err := d.seen.planAndAnalyse(ctx, r, "Proving the rewrite")
	if err != nil {
		violations, err := d.rejection(r, err)
		return nil, violations, err
	}
	// A moved instance may have been due for replacement anyway. The proof checks that, so
	// it is no finding here.
	decisions := d.choices.in(r)
	for i, o := range report {
		if !proof.IsEdited(decisions, o.Address) {
			report[i].Replaced = nil
		}
	}
	findings := report.Findings()
	return findings, proof.Compare(d.seen.plans[r].plan, after, findings, decisions), nil
}

// rejected is the remedy for new code that the CLI does not accept.
const rejected = "fix --dry-run shows the code. Correct it by hand, and run migrate."

// rejection turns an error that the CLI found in the new code into a violation, of which
// any family may be the cause.
func (d draft) rejection(r *root, err error) ([]proof.Violation, error) {
	if !errors.Is(err, tfcli.ErrFailed) {
		return nil, err
	}
	v := proof.Violation{Fact: "The CLI said " + message.Quote(tfcli.Summary(err)) + ".", Remedy: rejected}
	for _, one := range d.choices.in(r).Converted() {
		v.Families = append(v.Families, one.ID())
	}
	return []proof.Violation{v}, nil
}

func (d draft) needsProvider(r *root) bool {
	return slices.ContainsFunc(r.tree.Modules, func(m *facts.Module) bool { return d.UsesProvider[m] })
}

// install runs init, if the provider is needed and the folder lacks it.
func install(ctx context.Context, transaction *edit.Transaction, s stack.Stack, isNeeded bool) error {
	if !isNeeded || s.Locks(`/keyed"`) {
		return nil
	}
	if err := transaction.Watch(s.LockFile()); err != nil {
		return err
	}
	s.Progress("Installing the provider with " + s.Name() + " init")
	return s.Init(ctx)
}
