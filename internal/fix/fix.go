// Package fix converts the positional blocks of some root modules, in five steps. Each
// returns a value, and changes none that an earlier step returned:
//
//   - survey reads the source and the states, and finds the families and their obstacles;
//   - observe plans each root, to learn what exists and what the lists hold;
//   - decide gives each family a scheme of keys, or a reason to leave it;
//   - rewrite makes the new files, once for all the roots;
//   - prove writes them, and keeps those families for which another plan of each root shows
//     no change.
package fix

import (
	"cmp"
	"context"
	"fmt"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// Auto asks for names where they are safe, and numbers elsewhere.
const Auto decision.Scheme = ""

// A Fix rewrites the positional blocks in some stacks' folders and their local modules.
type Fix struct {
	Stacks []stack.Stack
	// Keys is Auto, or the one scheme to convert to.
	Keys decision.Scheme
	// KeyPaths holds the --key flags: the attributes that name a family's items.
	KeyPaths []KeyPaths
	// Pools holds the --pool flags: lists as the source writes them.
	Pools []string
	Only  []address.Address
	UpTo  int
	// Out names the file for the moves, in each module that gets some.
	Out            string
	NoPlan, DryRun bool

	hold *stack.Hold
}

// A draft is a rewrite, and what it was made from.
type draft struct {
	rewrite.Result
	seen     observation
	choices  choices
	evidence evidence
	// findings is what check finds in its plans, once those are made.
	findings match.Report
	// whyNotValidated is for a rewrite with no plan.
	whyNotValidated string
}

// Run carries the fix out.
func (f Fix) Run(ctx context.Context) (_ Result, err error) {
	if f.Stacks, err = f.locate(ctx); err != nil {
		return Result{}, err
	}
	if f.hold, err = stack.Take(ctx, f.DryRun, f.Stacks...); err != nil {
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
	seen := observation{survey: s}
	if !f.NoPlan && len(s.choices.converted()) > 0 {
		if seen, err = f.observe(ctx, s); err != nil {
			return draft{}, err
		}
	}
	decided, found, err := f.findEvidence(ctx, f.decide(seen), seen)
	if err != nil {
		return draft{}, err
	}
	return f.rewrite(ctx, decided, seen, found)
}

func (f Fix) rewrite(ctx context.Context, decided choices, seen observation, found evidence) (draft, error) {
	return tfcli.Interruptible(ctx, func() (draft, error) {
		var roots []rewrite.Root
		for _, r := range seen.roots {
			roots = append(roots, seen.plans[r].withMoves(decided.in(r), found[r]))
		}
		result, err := rewrite.Rewrite(roots,
			rewrite.Options{UpTo: f.UpTo, Out: f.Out, ProvidersAreGenerated: seen.mayGenerateProviders()})
		return draft{Result: result, seen: seen, choices: decided, evidence: found}, err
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

func (s survey) planAndAnalyse(ctx context.Context, r *root, task string) (*plan.Plan, match.Report, error) {
	p, err := r.Plan(ctx, task)
	if err != nil {
		return nil, nil, err
	}
	report, err := migrate.Analyse(ctx, p, match.Options{Source: r.Source(s.dialect)})
	return p, report, err
}

// inFolder says which root an error is from, unless that is the current folder.
func inFolder(s stack.Stack, err error) error {
	if err == nil || s.Dir == "." {
		return err
	}
	return fmt.Errorf("In %s: %w", message.Visible(s.Dir), err)
}
