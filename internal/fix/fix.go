// Package fix converts a configuration's positional blocks, in five steps. Each returns a
// value, and changes none that an earlier step returned:
//
//   - survey reads the source, and finds the families and their obstacles;
//   - observe plans, to learn what exists and what the lists hold;
//   - decide gives each family a scheme of keys, or a reason to leave it;
//   - rewrite makes the new files;
//   - prove writes them, and keeps those families for which another plan shows no change.
package fix

import (
	"cmp"
	"context"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// Auto asks for names where they are safe, and numbers elsewhere.
const Auto decision.Scheme = ""

// A Fix rewrites the positional blocks in a stack's folder and its local modules.
type Fix struct {
	Stack stack.Stack
	// Keys is Auto, or the one scheme to convert to.
	Keys decision.Scheme
	// KeyPaths holds the --key flags: the attributes that name a family's items.
	KeyPaths []KeyPaths
	// Pools holds the --pool flags: lists as the source writes them.
	Pools          []string
	Only           []address.Address
	UpTo           int
	NoPlan, DryRun bool

	hold stack.Hold
}

// A draft is a rewrite, and what it was made from.
type draft struct {
	rewrite.Result
	seen      observation
	decisions decision.Set
	evidence  evidence
	// findings is what check finds in its plan, once that is made.
	findings match.Report
	// whyNotValidated is for a rewrite with no plan.
	whyNotValidated string
}

// Run carries the fix out.
func (f Fix) Run(ctx context.Context) (_ Result, err error) {
	if f.hold, err = f.Stack.Hold(ctx, f.DryRun); err != nil {
		return Result{}, err
	}
	defer f.hold.Release()
	d, err := f.draft(ctx)
	switch {
	case err != nil || len(d.Changes) == 0 || f.DryRun:
	case f.NoPlan:
		d, err = f.writeAndValidate(ctx, d)
	default:
		d, err = f.writeAndTest(ctx, d, f.prove)
	}
	if err != nil {
		return Result{}, err
	}
	return f.result(d)
}

func (f Fix) draft(ctx context.Context) (draft, error) {
	s, err := f.survey(ctx)
	if err != nil {
		return draft{}, err
	}
	if f.NoPlan || len(s.decisions.Converted()) == 0 {
		return f.rewrite(ctx, decideFromSource(s.decisions), observation{survey: s}, nil)
	}
	seen, err := f.observe(ctx, s)
	if err != nil {
		return draft{}, err
	}
	decisions, found, err := f.findEvidence(ctx, f.decide(seen), seen)
	if err != nil {
		return draft{}, err
	}
	return f.rewrite(ctx, decisions, seen, found)
}

func (f Fix) rewrite(ctx context.Context, decisions decision.Set, seen observation, found evidence) (draft, error) {
	return tfcli.Interruptible(ctx, func() (draft, error) {
		moves, slots := seen.stateMoves(decisions, found)
		result, err := rewrite.Rewrite(decisions, rewrite.Options{UpTo: f.UpTo, Moves: moves, Slots: slots})
		return draft{Result: result, seen: seen, decisions: decisions, evidence: found}, err
	})
}

// temporarily changes files for as long as some work takes.
func (f Fix) temporarily(changes []edit.Change, work func() error) error {
	transaction := f.hold.Begin()
	err := transaction.Write(changes...)
	if err == nil {
		err = work()
	}
	return cmp.Or(transaction.Undo(), err)
}

func (f Fix) planAndAnalyse(ctx context.Context, task string, dialect config.Dialect) (*plan.Plan, match.Report, error) {
	p, err := f.Stack.Plan(ctx, task)
	if err != nil {
		return nil, nil, err
	}
	report, err := migrate.Analyse(ctx, p, match.Options{Source: f.Stack.Source(dialect)})
	return p, report, err
}
