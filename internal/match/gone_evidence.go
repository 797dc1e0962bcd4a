package match

import (
	"fmt"
	"slices"
)

func (c *collection) claimUndecidedGone(reason string) []claim {
	var claims []claim
	for _, old := range c.undecidedOld() {
		claims = append(claims, gone(old, reason))
	}
	return claims
}

// findNamesakes keeps an old instance from being called gone while a new instance has
// the same name, even if that name is not in the new key.
func findNamesakes(c *collection) []claim {
	var claims []claim
	for _, in := range c.unmatchedNew() {
		for _, f := range c.table().rows[in] {
			if old, _ := c.table().soleHolders(f); old != nil && old.undecided() &&
				f.attribute.isOwnName && !f.attribute.followsPosition {
				claims = append(claims, inDoubt(old, in,
					fmt.Sprintf("%s has the same %s, but that does not carry its key", in.address(), c.describe(f))))
			}
		}
	}
	return claims
}

// findNamesGone claims that an old instance is gone if its name matches none of the
// unmatched new instances.
func findNamesGone(c *collection) []claim {
	unmatchedNew := c.unmatchedNew()
	if len(unmatchedNew) == 0 {
		return nil
	}
	t, names := c.table(), c.namingAttributes()
	// named counts, for each attribute, the unmatched new instances whose key it holds.
	named, suspects := map[*attribute]int{}, map[*instance]bool{}
	for _, in := range unmatchedNew {
		for _, clue := range c.keyClues().of(in) {
			namesakes := t.olds.with(clue)
			if len(namesakes) > fewHolders {
				continue
			}
			for _, old := range namesakes {
				suspects[old] = true
			}
			for _, f := range clue {
				named[f.attribute]++
			}
		}
	}
	var claims []claim
	newKeys := indexKeys(unmatchedNew)
	for _, old := range c.undecidedOld() {
		own := filter(t.rows[old], func(f feature) bool {
			return names[f.attribute] && named[f.attribute] == len(unmatchedNew)
		})
		lookalike := c.resembles()[old]
		if len(own) > 0 && !suspects[old] && (lookalike == nil || !lookalike.unmatched()) &&
			(!old.key.IsName() || !newKeys.mayBeIn(old.key.Text())) &&
			every(own, func(f feature) bool { return !newKeys.mayBeIn(f.value) }) {
			claims = append(claims, gone(old, "no new instance has its "+c.describeAll(own)))
		}
	}
	return claims
}

// namingAttributes returns the attributes that act as names: those that matched an
// instance by its key, and those that held the old instances' keys.
func (c *collection) namingAttributes() map[*attribute]bool {
	t, names, gap := c.table(), map[*attribute]bool{}, firstGap(c.news)
	for _, old := range c.olds {
		if in := old.matched(); in != nil && old.match.evidence.Kind == ByKey {
			// A label such as "web-2" counts as a name only if another value confirmed a
			// match after the first gap in the numbering.
			_, number, _ := splitKey(in.key.Text())
			confirmed := number > gap && c.shareOwnValue(old, in, ownerRank)
			for _, f := range slices.Concat(c.keyClues().of(in)...) {
				names[f.attribute] = names[f.attribute] || t.has(old, f) && (!c.isLabel(in, []feature{f}) || confirmed)
			}
		} else if _, positional := old.key.Position(); !positional {
			key := textOf(old)
			for _, f := range filter(t.rows[old], func(f feature) bool { return key.isIn(f.value) }) {
				names[f.attribute] = true
			}
		}
	}
	return names
}

// findNothingLeft claims that the undecided old instances are gone once every new
// instance is matched.
func findNothingLeft(c *collection) []claim {
	if len(c.unmatchedNew()) > 0 {
		return nil
	}
	return c.claimUndecidedGone("no new instance is left for it")
}

// findSimilarKeys keeps "Bob" from being called gone while "bob" is being created.
func findSimilarKeys(c *collection) []claim {
	var claims []claim
	newKeys := indexKeys(c.unmatchedNew())
	for _, old := range c.undecidedOld() {
		if !isDigits(old.key.Text()) && newKeys.mayBeIn(old.key.Text()) {
			claims = append(claims, inDoubt(old, nil, "its key reads like a new one, but no attribute confirms it"))
		}
	}
	return claims
}

// findUnlistedKeys claims that an old instance is gone if its key is not a position, and
// other keys of the collection stay as they are. That is an ordinary deletion under
// for_each.
func findUnlistedKeys(c *collection) []claim {
	if arePositions(c.olds) ||
		slices.ContainsFunc(c.olds, func(old *instance) bool { return old.verdict() == shifts || !old.key.IsName() }) ||
		!slices.ContainsFunc(c.olds,
			func(old *instance) bool { return old.sameAddress != nil && old.originalKey == old.key }) {
		return nil
	}
	// Where other keys are changing too, this one may be one of them.
	if slices.ContainsFunc(c.olds, func(old *instance) bool {
		return old.verdict() == moves && old.match.evidence.Kind == ByKey && old.matched().collection == c
	}) {
		return nil
	}
	return c.claimUndecidedGone("its key is no longer listed")
}
