package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A pairing maps each instance of a pair to the other one.
type pairing map[*instance]*instance

// pairByValues pairs each new instance with the old one that has all its known values,
// provided that no other instance has them too. Instances that are already matched count
// as well. Otherwise the last of several identical passwords would look unique, and be
// given to a new item.
func (c *collection) pairByValues(ignored func(*attribute) bool) pairing {
	t, pairs := c.table(), pairing{}
	skip := map[*attribute]bool{}
	for _, a := range t.attributes {
		skip[a] = ignored(a)
	}
	for _, in := range c.news {
		features := filter(t.rows[in], func(f feature) bool { return !skip[f.attribute] })
		if old := t.olds.only(features...); old != nil && t.news.only(features...) == in {
			if rival, taken := pairs[old]; taken {
				pairs[old], pairs[rival] = nil, nil
			} else {
				pairs[old], pairs[in] = in, old
			}
		}
	}
	return pairs
}

const allEqual = "every known attribute is equal"

// findEquals suggests pairs whose only evidence is that their attributes are equal. It
// first compares without the values that follow position, since those may have passed to
// a neighbour.
func findEquals(c *collection) []claim {
	var claims []claim
	for _, in := range c.unmatchedNew() {
		old, detail := c.resembles()[in], allEqual
		if old == nil {
			old = c.equals()[in]
		} else if old != c.equals()[in] {
			detail += ", except those that follow position"
		}
		if old != nil && old.unmatched() {
			claims = append(claims, claim{says: mayBeSame, old: old, new: in, evidence: Evidence{ByAttributes, detail}})
		}
	}
	return claims
}

// findHeldIDs pairs two instances that are equal in every argument, and that are the
// only ones to hold the ID of a certain instance of another block. They are attached to
// the same thing.
func findHeldIDs(c *collection) []claim {
	var claims []claim
	for _, in := range c.unmatchedNew() {
		old := c.equals()[in]
		if old == nil || !old.unmatched() || c.hasUnknownArgument(in) {
			continue
		}
		for _, f := range c.table().rows[in] {
			if holder, _ := c.table().soleHolders(f); holder == old &&
				c.idOwners[f.value] != nil && c.idOwners[f.value].Address.Last().Key.IsName() {
				claims = append(claims, same(old, in, ByID,
					c.describe(f)+" is the ID of "+c.idOwners[f.value].Address.String()+", and "+allEqual))
			}
		}
	}
	return claims
}

func (c *collection) hasUnknownArgument(in *instance) bool {
	return slices.ContainsFunc(in.objects, func(o *plan.Object) bool {
		arguments := c.plan.Blocks[o.Address.InConfiguration().String()].Arguments
		return slices.ContainsFunc(o.Unknown, func(path string) bool {
			_, set := arguments[plan.ArgumentOf(path)]
			return set
		})
	})
}

// indexIDs maps each ID to the existing object that has it. The object is nil if several
// share the ID, as a bucket and its policy do.
func indexIDs(objects []*plan.Object) map[string]*plan.Object {
	owners := map[string]*plan.Object{}
	for _, o := range filter(objects, (*plan.Object).Existed) {
		for _, id := range idsOf(o) {
			if other, taken := owners[id]; taken && other != o {
				owners[id] = nil
			} else {
				owners[id] = o
			}
		}
	}
	return owners
}

// idsOf returns the values by which other objects refer to one.
func idsOf(o *plan.Object) []string {
	var ids []string
	for _, v := range o.Before {
		if v.Path == "id" || v.Path == "arn" || v.Path == "self_link" {
			ids = append(ids, v.Text)
		}
	}
	return ids
}
