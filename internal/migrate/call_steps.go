package migrate

import (
	"context"
	"errors"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A proposal is what a migration means to write.
type proposal struct {
	report match.Report
	moves  []address.Move
	// call is set if the moves are those of a renamed call, and edits if that is yet to be
	// renamed in the source.
	call  *CallRename
	edits []edit.Change
}

// withoutDoubts drops a renamed call's moves unless all of them are known. Any object that
// had none would be destroyed.
func (p proposal) withoutDoubts() proposal {
	call := callAddress(p.call.From)
	if !slices.ContainsFunc(p.report,
		func(o match.Outcome) bool { return call.Contains(o.Address) && o.Unsettled() > 0 }) {
		return p
	}
	for i := range p.report {
		p.report[i].Moves, p.report[i].Gone = nil, nil
	}
	return proposal{report: slices.DeleteFunc(p.report, match.Outcome.IsEmpty)}
}

// proposeRename carries out --rename-call.
func (m *Migration) proposeRename(ctx context.Context, p *plan.Plan) (proposal, error) {
	root := m.Evidence.Source.Root()
	call, err := m.RenameCall.check(root, p)
	if err != nil {
		return proposal{}, err
	}
	edits, err := rewrite.RenameCall(root, call, m.RenameCall.To)
	if err != nil {
		return proposal{}, err
	}
	report, err := Analyse(ctx, p, m.Evidence)
	moves, report := m.RenameCall.moves(p, report, m.RenameCall.From)
	return proposal{report, moves, m.RenameCall, edits}.withoutDoubts(), err
}

// proposeForRenamedCall handles a call that the user renamed while editing a list. A plan in
// which the whole call has moved shows the shifts, which are also the evidence that it is
// the same call. Without any, the proposal is empty.
func (m *Migration) proposeForRenamedCall(
	ctx context.Context, transaction *edit.Transaction, file *movedFile, r CallRename,
) (proposal, error) {
	from, to := callAddress(r.From), callAddress(r.To)
	err := transaction.Write(file.with([]address.Move{{From: from, To: to}}))
	var trial *plan.Plan
	if err == nil {
		trial, err = m.Planner.plan(ctx, "Comparing "+from.String()+" with "+to.String())
	}
	if undone := transaction.Undo(); undone != nil || err != nil && !errors.Is(err, tfcli.ErrFailed) {
		return proposal{}, errors.Join(err, undone)
	} else if trial == nil {
		return proposal{}, nil
	}
	report, err := Analyse(ctx, trial, m.Evidence)
	isOther := slices.ContainsFunc(trial.Objects, func(o *plan.Object) bool {
		if !to.Contains(o.Address) || !o.Existed() {
			return false
		}
		hasKey := slices.ContainsFunc(o.Address, func(step address.Step) bool { return !step.Key.IsNone() })
		return o.Action == plan.Replace && !hasKey || !slices.Equal(o.Origin()[1:], o.Address[1:])
	})
	if isOther || !slices.ContainsFunc(report,
		func(o match.Outcome) bool { return to.Contains(o.Address) && len(o.Shifts) > 0 }) {
		return proposal{}, err
	}
	moves, report := r.moves(trial, report, r.To)
	return proposal{report: report, moves: moves, call: &r}.withoutDoubts(), err
}

// changes returns the edits and the moves, which may be for the same file.
func (p proposal) changes(file *movedFile, moves []address.Move) []edit.Change {
	changes := slices.Clone(p.edits)
	isToFile := func(c edit.Change) bool { return paths.Real(c.Path) == paths.Real(file.path) }
	if i := slices.IndexFunc(changes, isToFile); i >= 0 {
		changes[i].After = (&movedFile{original: changes[i].After}).with(moves).After
		return changes
	}
	return append(changes, file.with(moves))
}

// withoutDeleted replaces what a later report says of the old call, which is that all that is
// left of it goes, with what the earlier one says of each object.
func withoutDeleted(later, earlier match.Report, call address.Address) match.Report {
	later = slices.DeleteFunc(slices.Clone(later), func(o match.Outcome) bool {
		return call.Contains(o.Address) && o.Unsettled() == 0
	})
	for _, o := range earlier {
		if call.Contains(o.Address) && len(o.Gone) > 0 {
			later = append(later, match.Outcome{Address: o.Address, Gone: o.Gone})
		}
	}
	return later
}
