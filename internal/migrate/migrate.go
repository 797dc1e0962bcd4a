package migrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
)

// A Migration writes the moved blocks for a change of keys.
type Migration struct {
	Planner *Planner
	// Out is the file to append the blocks to.
	Out            string
	DryRun, Forget bool
	Allowed        []address.Address
	Evidence       match.Options
	// RenameCall is set by --rename-call.
	RenameCall *CallRename
}

// A Result is what a migration found and did.
type Result struct {
	Verdict
	File string `json:"file"`
	// Blocks is the text that was added to the file, or would be.
	Blocks  string `json:"blocks"`
	Written bool   `json:"written"`
	// Proven is set when a real plan made each move, and replaced nothing that moved.
	Proven bool `json:"proven"`
	Forget bool `json:"forget"`
	// Unread is set when the blocks are in a file that the CLI does not read.
	Unread bool `json:"unread"`
	// Replanned is set when the verdict is on a plan that has the moves in it.
	Replanned bool `json:"replanned"`
	// RenamedCall is set if the blocks are for a module call that is renamed. Edited has the
	// files in which migrate renames it, or would.
	RenamedCall *CallRename `json:"renamed_call,omitempty"`
	Edited      []string    `json:"edited,omitempty"`
}

// Run carries the migration out.
func (m Migration) Run(ctx context.Context) (Result, error) {
	hold, err := stack.Take(ctx, m.DryRun, m.Planner.Stack)
	if err != nil {
		return Result{}, err
	}
	defer hold.Release()
	file, err := openMovedFile(m.Out)
	if err != nil {
		return Result{}, err
	}
	p, err := m.Planner.plan(ctx, "Planning")
	if err != nil {
		return Result{}, err
	}
	isRead, err := m.locate(file, m.Planner.dialect(ctx, p))
	if err != nil {
		return Result{}, err
	}
	proposed, err := m.propose(ctx, hold, file, p, isRead)
	if err != nil {
		return Result{}, err
	}
	report, moves := proposed.report, proposed.moves
	result := Result{File: message.Visible(m.Out), Forget: m.Forget, Written: len(moves) > 0 && !m.DryRun}
	if result.RenamedCall = proposed.call; len(moves) == 0 {
		result.RenamedCall, proposed.edits = nil, nil
	}
	for _, change := range proposed.edits {
		result.Edited = append(result.Edited, message.Visible(change.Path))
	}
	result.Unread = result.Written && !isRead
	result.Replanned = m.Planner.PlansItself() && (len(moves) == 0 || result.Written && isRead)
	switch {
	case result.Written && result.Replanned:
		report, moves, err = m.writeAndProve(ctx, hold.Begin(), file, proposed)
	case result.Written:
		transaction := hold.Begin()
		err = transaction.Finish(transaction.Write(proposed.changes(file, without(moves, file.moves))...))
	}
	if err != nil {
		return Result{}, err
	}
	report, result.Allowed = report.Accept(m.Allowed, false)
	result.Proven = result.Written && result.Replanned &&
		!slices.ContainsFunc(report, func(o match.Outcome) bool { return o.Damage()+len(o.Shifts) > 0 })
	result.Clean, result.Partial = report.Settled() && !result.Unread, p.Partial
	result.Blocks, result.Collections = address.Format(address.ForRootModule(moves)), append(match.Report{}, report...)
	return result, nil
}

func (m *Migration) propose(
	ctx context.Context, hold *stack.Hold, file *movedFile, p *plan.Plan, isRead bool,
) (proposed proposal, err error) {
	if m.RenameCall != nil {
		return m.proposeRename(ctx, p)
	}
	if r := renamedByHand(p); r != nil && isRead && m.Planner.PlansItself() && !m.Forget {
		if proposed, err = m.proposeForRenamedCall(ctx, hold.Begin(), file, *r); err != nil || proposed.report != nil {
			return proposed, err
		}
	}
	proposed.report, proposed.moves, err = m.findMoves(ctx, p)
	return proposed, err
}

// findMoves returns the report on a plan, and the moves that no block makes yet.
func (m *Migration) findMoves(ctx context.Context, p *plan.Plan) (match.Report, []address.Move, error) {
	report, err := Analyse(ctx, p, m.Evidence)
	if err != nil {
		return nil, nil, err
	}
	needed := movesIn(report, m.Forget)
	moves := without(needed, m.Evidence.Existing)
	// A plan from a file may be older than the blocks. One that was just made is not.
	if len(moves) < len(needed) && m.Planner.PlansItself() {
		return nil, nil, checkMoves(p, without(needed, moves))
	}
	if err := checkCanForget(p, moves); err != nil {
		return nil, nil, err
	}
	return report, WithImplied(p, moves, m.Evidence.Existing), nil
}

// writeAndProve plans again after writing. Values that depended on the moved
// instances are known in that plan, and may be the evidence for more moves, so
// it goes on until a plan gives none.
func (m *Migration) writeAndProve(
	ctx context.Context, transaction *edit.Transaction, file *movedFile, proposed proposal,
) (_ match.Report, _ []address.Move, err error) {
	report, moves := proposed.report, proposed.moves
	defer func() {
		if err != nil {
			err = fmt.Errorf("The moves are not proven, so %s is left as it was.\n\n%w", m.Out, err)
		}
		if err = transaction.Finish(err); err != nil && proposed.edits != nil {
			_ = m.Planner.Get(context.WithoutCancel(ctx)) // If this fails, the CLI says to run init.
		}
	}()
	for fresh := moves; len(fresh) > 0; moves = append(moves, fresh...) {
		if err := transaction.Write(proposed.changes(file, moves)...); err != nil {
			return nil, nil, err
		}
		if proposed.edits != nil && len(fresh) == len(moves) {
			// The CLI keeps a module under the name of its call.
			if err := m.Planner.Get(ctx); err != nil {
				return nil, nil, err
			}
			m.Evidence.Source, m.Evidence.OldKeys = m.Planner.Source(m.Planner.FolderDialect()), nil
		}
		p, err := m.Planner.plan(ctx, "Proving the moves")
		if err != nil {
			return nil, nil, err
		}
		if err := checkMoves(p, fresh); err != nil {
			return nil, nil, err
		}
		m.Evidence.Existing = slices.Concat(m.Evidence.Existing, fresh)
		var later match.Report
		if later, fresh, err = m.findMoves(ctx, p); err != nil {
			return nil, nil, err
		}
		if proposed.call != nil {
			later = withoutDeleted(later, report, callAddress(proposed.call.From))
		}
		report = join(report, later, m.Forget)
	}
	return report, moves, nil
}

// join combines a report with the report on a later plan, in which its moves are
// written. It takes the moves and the forgotten instances from both, and everything else
// from the later one.
func join(earlier, later match.Report, forgot bool) match.Report {
	var joined match.Report
	places := map[string]int{}
	for _, o := range earlier {
		done := match.Outcome{Address: o.Address, Moves: o.Moves}
		if forgot {
			done.Gone = slices.DeleteFunc(slices.Clone(o.Gone), func(f match.Fate) bool { return f.Forgotten })
		}
		places[o.Address.String()], joined = len(joined), append(joined, done)
	}
	for _, o := range later {
		if i, ok := places[o.Address.String()]; ok {
			o.Moves, o.Gone = slices.Concat(joined[i].Moves, o.Moves), slices.Concat(joined[i].Gone, o.Gone)
			joined[i] = o
		} else {
			joined = append(joined, o)
		}
	}
	return slices.DeleteFunc(joined, match.Outcome.IsEmpty)
}
