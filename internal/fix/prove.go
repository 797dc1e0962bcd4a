package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/proof"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A test asks the CLI about a rewrite that has been written. It returns what check finds
// in the plan, if it makes one, and what is wrong with the rewrite.
type test func(context.Context, *edit.Transaction, draft) (match.Report, []proof.Violation, error)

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
		d, err = f.rewrite(ctx, d.decisions.Revised(func(one decision.Decision) decision.Decision {
			switch v, failed := blamed[one.ID()]; {
			case !failed:
				return one
			case one.HasNames() && f.Keys == Auto && one.Hints.Key == nil:
				return withNumbers(one, "the rewrite with names changed the plan", d.seen.deployed[one.ID()])
			default:
				return one.Refused("its rewrite did not pass. " + v.Fact + " " + strings.TrimSuffix(v.Remedy, "."))
			}
		}), d.seen, d.evidence)
		if err != nil {
			return d, err
		}
	}
	return d, nil
}

func writeAndTry(ctx context.Context, transaction *edit.Transaction, d draft, try test) (match.Report, []proof.Violation, error) {
	if err := transaction.Write(d.Changes...); err != nil {
		return nil, nil, err
	}
	return try(ctx, transaction, d)
}

// blame returns the families at fault, each with its violation. Where no violation points
// at just one, it halves the suspects until it has the first whose conversion fails.
func (f Fix) blame(ctx context.Context, d draft, violations []proof.Violation, try test) (map[facts.FamilyID]proof.Violation, error) {
	blamed, unrelated := map[facts.FamilyID]proof.Violation{}, message.Problems{}
	for _, v := range slices.Backward(violations) {
		if len(v.Families) == 0 {
			unrelated.Add(v.Fact, "It does not refer to a converted block. If it differs between any two plans, use --no-plan.")
		} else if len(v.Families) == 1 {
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
	passes, fails := 0, len(suspects)
	for fails-passes > 1 {
		half := (passes + fails) / 2
		fewer, err := f.rewrite(ctx, d.decisions.Revised(func(one decision.Decision) decision.Decision {
			if slices.Contains(suspects[half:], one.ID()) {
				return one.Refused("")
			}
			return one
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
	return map[facts.FamilyID]proof.Violation{suspects[fails-1]: culprit}, nil
}

// prove compares a plan of the rewritten code with the first.
func (f Fix) prove(ctx context.Context, transaction *edit.Transaction, d draft) (match.Report, []proof.Violation, error) {
	if err := f.install(ctx, transaction, d); errors.Is(err, tfcli.ErrFailed) {
		return nil, nil, fmt.Errorf("The provider keyedtf/keyed could not be installed, so every file is left as it was. "+
			"Install it first, or use --plain.\n\n%w", err)
	} else if err != nil {
		return nil, nil, err
	}
	after, report, err := f.planAndAnalyse(ctx, "Proving the rewrite", d.seen.dialect)
	if err != nil {
		violations, err := d.rejection(err)
		return nil, violations, err
	}
	// A moved instance may have been due for replacement anyway. The proof checks that, so
	// it is no finding here.
	for i, o := range report {
		if !proof.IsEdited(d.decisions, o.Address) {
			report[i].Replaced = nil
		}
	}
	return report.Findings(), proof.Compare(d.seen.plan, after, report.Findings(), d.decisions), nil
}

// rejection turns an error that the CLI found in the new code into a violation, of which
// any family may be the cause.
func (d draft) rejection(err error) ([]proof.Violation, error) {
	if !errors.Is(err, tfcli.ErrFailed) {
		return nil, err
	}
	v := proof.Violation{Fact: "The CLI said " + message.Quote(tfcli.Summary(err)) + ".", Remedy: proof.ByHand}
	for _, one := range d.decisions.Converted() {
		v.Families = append(v.Families, one.ID())
	}
	return []proof.Violation{v}, nil
}

// install runs init, if the new code needs the provider and the folder lacks it.
func (f Fix) install(ctx context.Context, transaction *edit.Transaction, d draft) error {
	if !d.UsesProvider || f.Stack.Locks(`/keyed"`) {
		return nil
	}
	if err := transaction.Watch(f.Stack.LockFile()); err != nil {
		return err
	}
	f.Stack.Progress("Installing the provider with " + f.Stack.Name() + " init")
	return f.Stack.Init(ctx)
}
