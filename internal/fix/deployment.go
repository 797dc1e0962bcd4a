package fix

import (
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A deployment is what the first plan shows about a family's existing objects.
type deployment struct {
	// existing holds the members' instances that are in the state and stay declared.
	existing []address.Address
	// These say how the list seems to have been edited since it was applied.
	shifted, shrunk, grown bool
	// longest is the most instances that a member has.
	longest int
}

func deploymentsIn(p *plan.Plan, report match.Report, tree *facts.Tree) map[facts.FamilyID]deployment {
	type collection struct {
		at        address.Address
		old, kept map[address.Key]bool
	}
	collections := map[string]*collection{}
	for _, o := range p.Objects {
		for depth := range o.Address {
			at := o.Address[:depth+1]
			if _, indexed := at.Last().Key.Position(); !indexed || tree.FamilyAt(at) == nil {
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
	shifted := map[*facts.Family]bool{}
	for _, o := range report {
		if f := tree.FamilyAt(o.Address); f != nil && len(o.Shifts) > 0 {
			shifted[f] = true
		}
	}
	deployed := map[facts.FamilyID]deployment{}
	for _, name := range slices.Sorted(maps.Keys(collections)) {
		c := collections[name]
		id := tree.FamilyAt(c.at).ID()
		d := deployed[id]
		d.longest = max(d.longest, len(c.old), len(c.kept))
		for _, key := range slices.SortedFunc(maps.Keys(c.old), address.Key.Compare) {
			if c.kept[key] {
				d.existing = append(d.existing, c.at.WithKey(key))
			}
			d.shrunk = d.shrunk || len(c.kept) > 0 && !c.kept[key]
		}
		d.grown = d.grown || len(c.old) > 0 && len(c.kept) > len(c.old)
		// When module instances shift, each gets another's inputs, so the lists inside
		// them count as shifted too.
		for depth := range c.at {
			d.shifted = d.shifted || shifted[tree.FamilyAt(c.at[:depth+1])]
		}
		deployed[id] = d
	}
	return deployed
}

// deployed joins what the plans of all the roots show of a family.
func (seen observation) deployed(f *facts.Family) (all deployment) {
	for _, p := range seen.plans {
		d := p.deployed[f.ID()]
		all.shifted, all.shrunk, all.longest = all.shifted || d.shifted, all.shrunk || d.shrunk, max(all.longest, d.longest)
	}
	return all
}
