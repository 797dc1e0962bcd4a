package migrate

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// writtenMoves finds existing moved blocks by either end.
type writtenMoves struct{ from, to map[string]address.Move }

func newWrittenMoves(moves []address.Move) writtenMoves {
	w := writtenMoves{from: map[string]address.Move{}, to: map[string]address.Move{}}
	for _, m := range moves {
		w.from[m.From.String()], w.to[m.To.String()] = m, m
	}
	return w
}

// rival returns an existing block that shares just one end with m. The CLI
// refuses such a pair as ambiguous.
func (w writtenMoves) rival(m address.Move) (address.Move, bool) {
	if other, ok := w.from[m.From.String()]; ok {
		return other, !slices.Equal(other.To, m.To)
	}
	other, ok := w.to[m.To.String()]
	return other, ok
}

// Unwritten returns the report's moves that are not among the existing blocks.
// With forget, it adds those that drop the gone instances from the state.
func (r Report) Unwritten(existing []address.Move, forget bool) []address.Move {
	var moves []address.Move
	for _, o := range r {
		for _, m := range o.Moves {
			moves = append(moves, m.Move)
		}
		if forget {
			for _, gone := range o.Gone {
				moves = append(moves, address.Forgetting(gone.Address))
			}
		}
	}
	written := newWrittenMoves(existing)
	return filter(moves, func(m address.Move) bool { _, ok := written.from[m.From.String()]; return !ok })
}

// Prove checks, in a plan made after the moves were written, that each took its
// objects from its source and left them at its destination.
func (p *Plan) Prove(moves []address.Move) error {
	// These hold each object's address, and those of the modules around it.
	occupied, kept := map[string]bool{}, map[string]bool{}
	forgotten := map[string]bool{}
	for _, o := range filter(p.objects, (*object).existed) {
		for depth := range o.address {
			at := o.address[:depth+1].String()
			occupied[at] = true
			kept[at] = kept[at] || o.previous != nil && o.planned()
			forgotten[at] = forgotten[at] || o.actions.Forget()
		}
	}
	var problems message.Problems
	for _, m := range moves {
		switch {
		case occupied[m.From.String()]:
			problems.Add(fmt.Sprintf("%s did not move to %s.", m.From, m.To), "Check that the CLI reads the file, and that the destination is free.")
		case m.Forget && !forgotten[m.To.String()]:
			problems.Add(fmt.Sprintf("%s would not be forgotten.", m.From), "Upgrade the CLI, or drop it with state rm.")
		case !m.Forget && !kept[m.To.String()] && (!m.To.IsModule() || !occupied[m.To.String()]):
			problems.Add(fmt.Sprintf("%s did not arrive at %s.", m.From, m.To), "Check the moved blocks that already exist, in modules too.")
		}
	}
	return problems.Err()
}
