package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Reindexing is what a script of state mv commands needs to know, besides the shifts,
// to put a collection's objects at their new indexes.
type Reindexing struct {
	// Displaced instances have lost their keys to others, and have no new ones: their
	// items were deleted.
	Displaced []Displaced
	// Spare is the first of the indexes that are neither in the state nor declared.
	Spare int
	// Doubts lists the instances and blocks that may shift too, but show no evidence of
	// it.
	Doubts []Fate
}

// Displaced is an old instance, and a quoted value that names it, which may be empty.
type Displaced struct {
	Address  address.Address
	Identity string
}

func (c *collection) reindexing() Reindexing {
	var r Reindexing
	for _, in := range slices.Concat(c.olds, c.news) {
		if position, ok := in.key.Position(); ok {
			r.Spare = max(r.Spare, position+1)
		}
	}
	// A vacancy is a new instance that no old object stays at or moves to.
	vacancies := filter(c.news, func(in *instance) bool {
		return in.match == nil && (in.sameAddress == nil || in.sameAddress.match != nil)
	})
	leads := slices.ContainsFunc(c.olds, func(old *instance) bool {
		return old.verdict() == shifts && old.match.leader == nil
	})
	for _, old := range filter(c.olds, func(old *instance) bool {
		return old.match == nil && old.sameAddress != nil && old.sameAddress.match != nil
	}) {
		own := c.ownValues(old)
		d := Displaced{Address: old.address(), Identity: c.ruleName(old)}
		if d.Identity == "" && len(own) > 0 {
			d.Identity = c.plan.Secrets.Quote(slices.MaxFunc(own, func(a, b feature) int {
				return int(a.rank() - b.rank())
			}).value)
		}
		r.Displaced = append(r.Displaced, d)
		if leads && len(vacancies) > 0 && len(own) == 0 {
			r.Doubts = append(r.Doubts,
				Fate{Address: old.address(), Reason: "it may have been deleted, or edited into " + vacancies[0].address().String()})
		}
	}
	for _, other := range c.byOldKeys[c.oldKeys] {
		if leads && other.mayShiftUnnoticed(c) {
			r.Doubts = append(r.Doubts, Fate{
				Address: other.address, Reason: "it may count over the same list as " +
					c.name() + ", but nothing shows which of its instances is which",
			})
		}
	}
	return r
}

// ownValues returns the features that tell an old instance from the others, and do not
// come from its position or from another object.
func (c *collection) ownValues(old *instance) []feature {
	return filter(c.table().rows[old], func(f feature) bool {
		return len(c.table().olds.holders[f]) == 1 && f.rank() >= textRank && c.idOwners[f.value] == nil &&
			(!f.attribute.followsPosition || numbersIn(f.value).isAddress)
	})
}

// mayShiftUnnoticed reports whether a collection may have shifted along with another,
// with no values of its own to show it. It must have the same new keys, and either
// change in length or repeat over the same thing.
func (c *collection) mayShiftUnnoticed(shifted *collection) bool {
	related := len(c.olds) != len(c.news) || slices.ContainsFunc(c.block.RepeatsOver, func(reference string) bool {
		return slices.Contains(shifted.block.RepeatsOver, reference)
	})
	return related && c.hasNewKeysOf(shifted) &&
		every(c.olds, func(old *instance) bool { return old.verdict() != shifts }) &&
		!every(c.olds, func(old *instance) bool { return len(c.ownValues(old)) > 0 })
}

func (c *collection) hasNewKeysOf(other *collection) bool {
	return len(c.news) == len(other.news) &&
		every(c.news, func(in *instance) bool { return other.newByKey[in.key.Text()] != nil })
}
