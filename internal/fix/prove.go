package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/proof"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// writeAndProve keeps a rewrite if a second plan shows that it changes nothing. With
// --keys auto, if names fail that proof, it tries again with numbers.
func (f Fix) writeAndProve(ctx context.Context, d draft) (draft, error) {
	transaction := edit.Transaction{Dir: f.Stack.Dir}
	findings, err := f.prove(ctx, &transaction, d)
	if _, proofFailed := errors.AsType[failedProof](err); !proofFailed {
		d.findings = findings
		return d, transaction.Finish(err)
	}
	if undone := transaction.Undo(); undone != nil {
		return d, errors.Join(err, undone)
	}
	if f.Keys != Auto || !slices.ContainsFunc(d.decisions.All, decision.Decision.HasNames) {
		return d, fmt.Errorf("The rewrite is not proven, so every file is left as it was.\n\n%w", err)
	}
	numbered := d.decisions.Revised(func(one decision.Decision) decision.Decision {
		if one.HasNames() {
			return f.withoutNames(one, "the rewrite with names changed the plan", d.seen)
		}
		return one
	})
	if d, err = f.rewrite(ctx, numbered, d.seen, nil); err != nil || len(d.Changes) == 0 {
		return d, err
	}
	return f.writeAndProve(ctx, d)
}

// A failedProof is an error in the plan of the rewritten code, or a change that it
// shows.
type failedProof struct{ error }

// prove writes a rewrite, and returns what check finds in its plan.
func (f Fix) prove(ctx context.Context, transaction *edit.Transaction, d draft) (match.Report, error) {
	err := transaction.Write(d.Changes...)
	if err == nil && d.UsesProvider && !f.Stack.Locks(`/keyed"`) {
		err = f.install(ctx, transaction)
	}
	if err != nil {
		return nil, err
	}
	after, report, err := f.planAndAnalyse(ctx, "Proving the rewrite", d.seen.dialect)
	if errors.Is(err, tfcli.ErrFailed) {
		return nil, failedProof{err}
	} else if err != nil {
		return nil, err
	}
	// A moved instance may have been due for replacement anyway. The proof checks that, so
	// it is no finding here.
	for i, o := range report {
		if !proof.IsEdited(d.decisions, o.Address) {
			report[i].Replaced = nil
		}
	}
	var problems message.Problems
	for _, violation := range proof.Compare(d.seen.plan, after, report.Findings(), d.decisions) {
		problems.Add(violation.Fact, violation.Remedy)
	}
	if problems.Len() > 0 {
		return nil, failedProof{problems.Err()}
	}
	return report.Findings(), nil
}

func (f Fix) install(ctx context.Context, transaction *edit.Transaction) error {
	if err := transaction.Watch(f.Stack.LockFile()); err != nil {
		return err
	}
	f.Stack.Progress("Installing the provider with " + f.Stack.Name() + " init")
	err := f.Stack.Init(ctx)
	if errors.Is(err, tfcli.ErrFailed) {
		return fmt.Errorf("The provider keyedtf/keyed could not be installed, so every file is left as it was. "+
			"Install it first, or use --plain.\n\n%w", err)
	}
	return err
}
