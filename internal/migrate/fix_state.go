package migrate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A deployment is what the first plan shows about a family's existing objects.
type deployment struct {
	// existing holds the members' instances that are in the state and stay declared.
	existing []address.Address
	// These say how the list seems to have been edited since it was applied.
	shifted, shrunk, grown bool
	// names has the keys in list order, by the address of the module instance.
	names map[string][]string
}

func (d *deployment) isEdited() bool { return d.shifted || d.shrunk || d.grown }

// familyAt returns the family of the block that an address ends in, or nil.
func (r *fixRun) familyAt(at address.Address) *rewrite.Family {
	_, block := r.tree.Find(at)
	return r.familyOf[block]
}

// observe fills in the deployments.
func (r *fixRun) observe(report match.Report) {
	r.deployed = map[*rewrite.Family]*deployment{}
	for _, f := range r.familyOf {
		r.deployed[f] = &deployment{names: map[string][]string{}}
	}
	type collection struct {
		at        address.Address
		old, kept map[address.Key]bool
	}
	collections := map[string]*collection{}
	for _, o := range r.before.Objects {
		for depth := range o.Address {
			at := o.Address[:depth+1]
			if _, indexed := at.Last().Key.Position(); !indexed || r.familyAt(at) == nil {
				continue
			}
			name := at.Block().String()
			if collections[name] == nil {
				collections[name] = &collection{at, map[address.Key]bool{}, map[address.Key]bool{}}
			}
			if o.Existed() {
				collections[name].old[at.Last().Key] = true
			}
			if o.Remains() || at.IsModule() && o.LeavesItsModule() {
				collections[name].kept[at.Last().Key] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(collections)) {
		c := collections[name]
		f := r.familyAt(c.at)
		d := r.deployed[f]
		f.Longest = max(f.Longest, len(c.old), len(c.kept))
		for _, key := range slices.SortedFunc(maps.Keys(c.old), address.Key.Compare) {
			if c.kept[key] {
				d.existing = append(d.existing, c.at.WithKey(key))
			}
			d.shrunk = d.shrunk || len(c.kept) > 0 && !c.kept[key]
		}
		d.grown = d.grown || len(c.old) > 0 && len(c.kept) > len(c.old)
	}
	for _, o := range report {
		if f := r.familyAt(o.Address); f != nil && len(o.Shifts) > 0 {
			r.deployed[f].shifted = true
		}
	}
	// When module instances shift, each gets another's inputs, so the lists inside them
	// count as shifted too.
	for f, d := range r.deployed {
		for _, call := range f.Calls {
			for ; call.Parent != nil; call = call.Parent {
				if outer := r.deployed[r.familyOf[call.Block]]; outer != nil && outer.shifted {
					d.shifted = true
				}
			}
		}
	}
}

// leaveEditedNumbers refuses numbers for a family whose list was edited since it was
// applied, because index i may no longer be item i. Appending an item is harmless.
func (r *fixRun) leaveEditedNumbers() {
	for _, f := range r.converting() {
		if d := r.deployed[f]; f.Naming == nil && (d.shifted || d.shrunk) {
			f.Left = "its list was edited since it was applied, and numbers cannot tell which item was removed. Undo the edit, run fix and apply, then edit the list again"
			if why := r.whyNumbers[f]; why != "" {
				f.Left += ". It cannot have names, because " + why
			}
		}
	}
}

func (r *fixRun) needsEvidence(f *rewrite.Family) bool {
	return f != nil && f.Left == "" && f.Naming != nil && r.deployed[f].isEdited()
}

// gatherEvidence finds the moves of the families whose lists were already edited, as
// migrate would: from a plan in which they have their names, and no moves.
func (r *fixRun) gatherEvidence(ctx context.Context) error {
	for r.evidence = nil; slices.ContainsFunc(r.families, r.needsEvidence); r.evidence = nil {
		// That plan needs no provider, so nothing has to be installed for it.
		var plain []*rewrite.Family
		for _, f := range r.converting() {
			if f.Naming != nil {
				copied, naming := *f, *f.Naming
				naming.Plain, copied.Naming = true, &naming
				plain = append(plain, &copied)
			}
		}
		rewritten := rewrite.Rewrite(r.tree, plain, rewrite.Options{Moves: r.movesByPosition()})
		p, source, err := r.planWith(ctx, "Finding out which items were edited", rewritten.Changes)
		if _, failed := errors.AsType[tfcli.Failure](err); failed {
			return fmt.Errorf("The list was edited, and the plan to find out how has failed, so every file is left as it was. Undo the edit, and run fix again.\n\n%w", err)
		} else if err != nil {
			return err
		}
		if r.evidence, err = analyse(ctx, p, match.Options{Source: source}); err != nil {
			return err
		}
		settled := true
		for _, f := range r.families {
			if r.needsEvidence(f) && slices.ContainsFunc(r.evidenceOn(f), func(o match.Outcome) bool { return len(o.Probable)+len(o.Shifts)+len(o.Unresolved) > 0 }) {
				settled, f.Left = false, "its list was edited since it was applied, and nothing in the plan shows which item each instance is. Undo the edit, run fix and apply, then edit the list again"
			}
		}
		if settled {
			break
		}
	}
	return nil
}

// evidenceOn returns the outcomes for a family's members.
func (r *fixRun) evidenceOn(f *rewrite.Family) match.Report {
	return slices.DeleteFunc(slices.Clone(r.evidence), func(o match.Outcome) bool { return !r.needsEvidence(f) || r.familyAt(o.Address) != f })
}

// named gives an address of the first plan the names that its items get.
func (r *fixRun) named(at address.Address) address.Address {
	renamed := slices.Clone(at)
	for depth, step := range at {
		if f := r.familyAt(at[:depth+1]); f != nil && f.Left == "" && f.Naming != nil {
			names := r.deployed[f].names[at[:depth].String()]
			if i, indexed := step.Key.Position(); indexed && i < len(names) {
				renamed[depth].Key = address.Name(names[i])
			}
		}
	}
	return renamed
}

// numbered gives an address the keys that a new keyed_count starts with.
func (r *fixRun) numbered(at address.Address) address.Address {
	renamed := slices.Clone(at)
	for depth, step := range at {
		if f := r.familyAt(at[:depth+1]); f != nil && f.Left == "" && f.Naming == nil && slices.Contains(r.families, f) {
			renamed[depth].Key = address.Name(step.Key.Text())
		}
	}
	return renamed
}

// movesByPosition takes index i to the name of item i, where the list is as it was applied.
func (r *fixRun) movesByPosition() []address.Move {
	var moves []address.Move
	for _, f := range r.converting() {
		if f.Naming == nil || r.needsEvidence(f) {
			continue
		}
		for _, at := range r.deployed[f].existing {
			if to := r.named(at); to.Last().Key != at.Last().Key {
				moves = append(moves, address.Move{From: to.WithKey(at.Last().Key), To: to})
			}
		}
	}
	return moves
}

// stateMoves returns what takes this state's objects to their names.
func (r *fixRun) stateMoves() (moves []address.Move, slots []rewrite.SlotsImport) {
	moves = r.movesByPosition()
	for _, f := range r.converting() {
		imports := map[string]*rewrite.SlotsImport{}
		remember := func(old address.Address, key string) {
			module := r.numbered(old.Module())
			if imports[module.String()] == nil {
				imports[module.String()] = &rewrite.SlotsImport{Family: f, Module: module, Indexes: map[string]int{}}
			}
			imports[module.String()].Indexes[key], _ = old.Last().Key.Position()
		}
		for _, o := range r.evidenceOn(f) {
			for _, m := range o.Moves {
				moves = append(moves, m.Move)
				remember(m.From, m.To.Last().Key.Text())
			}
			// Reserve the deleted item's number, so that no new item gets it in the
			// apply that frees it.
			for _, gone := range o.Gone {
				remember(gone.Address, "(deleted item "+gone.Address.Last().Key.Text()+")")
			}
		}
		for _, module := range slices.Sorted(maps.Keys(imports)) {
			slots = append(slots, *imports[module])
		}
	}
	for i, m := range moves {
		moves[i] = address.Move{From: r.numbered(m.From), To: r.numbered(m.To)}
	}
	if len(moves) > 0 {
		moves = append(moves, without(impliedMovesCancelledBy(r.before, moves), movesOfRoot(r.tree.Root()))...)
	}
	return moves, slots
}
