package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// The kinds of key that a Fix can be asked for.
const (
	KeysAuto    = "auto"
	KeysNames   = "names"
	KeysNumbers = "numbers"
)

// A Fix rewrites the positional blocks in the current folder and its local modules.
type Fix struct {
	Planner *Planner
	Keys    string
	// KeyPaths holds the --key flags: the attributes that name a family's items.
	KeyPaths              []KeyPaths
	Only                  []address.Address
	UpTo                  int
	Plain, NoPlan, DryRun bool
}

// A fixRun is one run of a Fix.
type fixRun struct {
	Fix
	dialect config.Dialect
	tree    *config.Tree
	// families are the ones to work on, whether they end up converted or left.
	families []*rewrite.Family
	familyOf map[*config.Block]*rewrite.Family
	paths    map[*rewrite.Family][]string

	// The rest is from the plans.
	before   *plan.Plan
	deployed map[*rewrite.Family]*deployment
	// whyNumbers says why a family that might have had names does not.
	whyNumbers map[*rewrite.Family]string
	// evidence has the moves of the families whose lists were already edited.
	evidence match.Report
	findings match.Report
}

// Run carries the fix out.
func (f Fix) Run(ctx context.Context) (FixResult, error) {
	if err := f.Planner.recover(); err != nil {
		return FixResult{}, err
	}
	r := &fixRun{Fix: f, whyNumbers: map[*rewrite.Family]string{}}
	if err := r.survey(ctx); err != nil {
		return FixResult{}, err
	}
	if len(r.converting()) > 0 && !r.NoPlan {
		if err := r.decide(ctx); err != nil {
			return FixResult{}, err
		}
	}
	rewritten, err := r.rewrite(ctx)
	switch {
	case err != nil || len(rewritten.Changes) == 0 || r.DryRun:
	case r.NoPlan:
		var transaction edit.Transaction
		err = transaction.Finish(transaction.Write(rewritten.Changes...))
	default:
		rewritten, err = r.writeAndProve(ctx, rewritten)
	}
	if err != nil {
		return FixResult{}, err
	}
	return r.result(rewritten)
}

func (r *fixRun) converting() []*rewrite.Family {
	return slices.DeleteFunc(slices.Clone(r.families), func(f *rewrite.Family) bool { return f.Left != "" })
}

// survey reads the source, and finds the families that were asked for.
func (r *fixRun) survey(ctx context.Context) (err error) {
	r.dialect = tfcli.FolderDialect()
	if !r.NoPlan {
		cli, err := r.Planner.cli()
		if err != nil {
			return err
		}
		r.dialect = cli.Dialect(ctx)
	}
	if r.tree, err = config.Load(".", r.dialect); err != nil {
		return err
	}
	if len(r.tree.Root().Files) == 0 {
		return message.Error("There is no configuration in this folder.", "Run fix in the folder of a module.")
	}
	var problems message.Problems
	for _, call := range r.tree.Calls {
		for _, p := range call.Module.Problems {
			if !call.Downloaded {
				problems.Add(fmt.Sprintf("%s, line %d: %s", p.At.Filename, p.At.Start.Line, p.Fact), p.Remedy+" No file was changed.")
			}
		}
	}
	if problems.Len() > 0 {
		return problems.Err()
	}
	r.families, r.familyOf, r.paths = rewrite.Survey(r.tree), map[*config.Block]*rewrite.Family{}, map[*rewrite.Family][]string{}
	for _, f := range r.families {
		for _, member := range f.Members {
			r.familyOf[member.Block] = f
		}
	}
	for _, given := range r.KeyPaths {
		r.paths[r.familyNamed("--key", given.Block, &problems)] = given.Paths
	}
	if len(r.Only) > 0 {
		var chosen []*rewrite.Family
		for _, at := range r.Only {
			chosen = append(chosen, r.familyNamed("--only", at, &problems))
		}
		r.families = slices.DeleteFunc(r.families, func(f *rewrite.Family) bool { return !slices.Contains(chosen, f) })
	}
	return problems.Err()
}

func (r *fixRun) familyNamed(flag string, at address.Address, problems *message.Problems) *rewrite.Family {
	_, block := r.tree.Find(at)
	if r.familyOf[block] != nil {
		return r.familyOf[block]
	}
	var names []string
	for _, f := range r.families {
		names = append(names, blocksOf(f)...)
	}
	if block != nil {
		problems.Add(fmt.Sprintf("%s names %s, whose instances do not stand for a list's items.", flag, at), "Leave the flag out, or name another block.")
	} else {
		problems.Add(fmt.Sprintf("%s names %s, which is not in the configuration.%s", flag, at, message.DidYouMean(at.String(), names)),
			"Give a block's address from the root module, such as module.network.aws_subnet.this.")
	}
	return nil
}

// decide plans, and settles how each family is to be keyed.
func (r *fixRun) decide(ctx context.Context) (err error) {
	if r.before, err = r.Planner.plan(ctx, "Planning"); err != nil {
		return firstPlanFailed(err)
	}
	if r.before.Partial {
		return message.Error("The plan is partial, as with -target, so it could not prove that nothing else changes.", "Run fix without -target or -exclude. To convert only some blocks, use --only.")
	}
	report, err := analyse(ctx, r.before, match.Options{Source: r.tree})
	if err != nil {
		return err
	}
	r.observe(report)
	if r.Keys != KeysNumbers {
		if err := r.chooseNames(ctx); err != nil {
			return err
		}
	}
	r.leaveEditedNumbers()
	return r.gatherEvidence(ctx)
}

func firstPlanFailed(err error) error {
	failure, failed := errors.AsType[tfcli.Failure](err)
	switch {
	case !failed:
		return err
	case strings.Contains(failure.Output, " init"):
		return fmt.Errorf("This folder is not initialised, so no file was changed. Run init first, or use --no-plan for a module with no state.\n\n%w", err)
	default:
		return fmt.Errorf("The configuration does not plan as it is, so no file was changed. Arguments for plan go after --. "+
			"For a module with no state or credentials, use --no-plan.\n\n%w", err)
	}
}

func (r *fixRun) rewrite(ctx context.Context) (rewrite.Result, error) {
	return tfcli.Interruptible(ctx, func() (rewrite.Result, error) {
		moves, slots := r.stateMoves()
		return rewrite.Rewrite(r.tree, r.families, rewrite.Options{UpTo: r.UpTo, Moves: moves, Slots: slots}), nil
	})
}

// planWith changes files temporarily, plans, and restores them. It also returns the
// source that was planned.
func (r *fixRun) planWith(ctx context.Context, task string, changes []edit.Change, args ...string) (p *plan.Plan, source *config.Tree, err error) {
	var transaction edit.Transaction
	if err = transaction.Write(changes...); err == nil {
		source, _ = config.Load(".", r.dialect) // The plan is enough without it.
		p, err = r.Planner.plan(ctx, task, args...)
	}
	if undone := transaction.Undo(); undone != nil {
		return nil, nil, undone
	}
	return p, source, err
}

// writeAndProve keeps the rewrite if a second plan shows that it changes nothing. With
// --keys auto, if names fail that proof, it tries again with numbers.
func (r *fixRun) writeAndProve(ctx context.Context, rewritten rewrite.Result) (rewrite.Result, error) {
	var transaction edit.Transaction
	err := r.prove(ctx, &transaction, rewritten)
	if _, proofFailed := errors.AsType[failedProof](err); !proofFailed {
		return rewritten, transaction.Finish(err)
	}
	if undone := transaction.Undo(); undone != nil {
		return rewritten, errors.Join(err, undone)
	}
	if r.Keys != KeysAuto || !r.fallBackOnNumbers() {
		return rewritten, fmt.Errorf("The rewrite is not proven, so every file is left as it was.\n\n%w", err)
	}
	if rewritten, err = r.rewrite(ctx); err != nil || len(rewritten.Changes) == 0 {
		return rewritten, err
	}
	return r.writeAndProve(ctx, rewritten)
}

// A failedProof is an error in the plan of the rewritten code, or a change that it
// shows.
type failedProof struct{ error }

func (r *fixRun) prove(ctx context.Context, transaction *edit.Transaction, rewritten rewrite.Result) error {
	if err := transaction.Write(rewritten.Changes...); err != nil {
		return err
	}
	if lock, _ := os.ReadFile(tfcli.LockFile); rewritten.UsesProvider && !bytes.Contains(lock, []byte(`/keyed"`)) {
		if err := r.install(ctx, transaction); err != nil {
			return err
		}
	}
	after, err := r.Planner.plan(ctx, "Proving the rewrite")
	if _, failed := errors.AsType[tfcli.Failure](err); failed {
		return failedProof{err}
	} else if err != nil {
		return err
	}
	source, _ := config.Load(".", r.dialect) // The plan is enough without it.
	report, err := analyse(ctx, after, match.Options{Source: source})
	if err != nil {
		return err
	}
	// A moved instance may have been due for replacement anyway. compare checks that, so
	// it is no finding here.
	for i, o := range report {
		if !r.isInEditedFamily(o.Address) {
			report[i].Replaced = nil
		}
	}
	r.findings = report.Findings()
	if err := r.compare(after); err != nil {
		return failedProof{err}
	}
	return nil
}

func (r *fixRun) install(ctx context.Context, transaction *edit.Transaction) error {
	cli, err := r.Planner.cli()
	if err == nil {
		err = transaction.Watch(tfcli.LockFile)
	}
	if err != nil {
		return err
	}
	r.Planner.Progress("Installing the provider with " + cli.Name() + " init")
	err = cli.Init(ctx, r.Planner.Args)
	if _, failed := errors.AsType[tfcli.Failure](err); failed {
		return fmt.Errorf("The provider keyedtf/keyed could not be installed, so every file is left as it was. Install it first, or use --plain.\n\n%w", err)
	}
	return err
}
