package match

import (
	"fmt"
	"slices"
)

func (c *collection) eachLeaverIsGone(reason string) []claim {
	var claims []claim
	for _, old := range c.leavers() {
		claims = append(claims, gone(old, reason))
	}
	return claims
}

// findNamesakes keeps an old instance from being called gone while a newcomer
// has its name, though not in the key.
func findNamesakes(c *collection) []claim {
	var claims []claim
	for _, in := range c.arrivals() {
		for _, f := range c.table().rows[in] {
			if old, _ := c.table().soleHolders(f); old != nil && old.undecided() && f.attribute.isOwnName && !f.attribute.followsPosition {
				claims = append(claims, inDoubt(old, in, fmt.Sprintf("%s has the same %s, but that does not carry its key", in.address(), c.describe(f))))
			}
		}
	}
	return claims
}

// findNamesGone calls gone the old instances whose names match none of the new
// instances that are left.
func findNamesGone(c *collection) []claim {
	arrivals := c.arrivals()
	if len(arrivals) == 0 {
		return nil
	}
	t, names := c.table(), c.namingAttributes()
	// named counts the arrivals whose keys an attribute carries.
	named, suspects := map[*attribute]int{}, map[*instance]bool{}
	for _, in := range arrivals {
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
	newKeys := indexKeys(arrivals)
	for _, old := range c.leavers() {
		own := filter(t.rows[old], func(f feature) bool { return names[f.attribute] && named[f.attribute] == len(arrivals) })
		lookalike := c.resembles()[old]
		if len(own) > 0 && !suspects[old] && (lookalike == nil || !lookalike.unmatched()) && (!old.key.IsName() || !newKeys.mayBeIn(old.key.Text())) &&
			every(own, func(f feature) bool { return !newKeys.mayBeIn(f.value) }) {
			claims = append(claims, gone(old, "no new instance has its "+c.describeAll(own)))
		}
	}
	return claims
}

// namingAttributes returns those that have identified an instance, or in which
// the old instances carried their keys too.
func (c *collection) namingAttributes() map[*attribute]bool {
	t, names, gap := c.table(), map[*attribute]bool{}, firstGap(c.news)
	for _, old := range c.olds {
		if in := old.matched(); in != nil && old.match.evidence.Kind == ByKey {
			// A label names an item only if a name confirmed it past the first gap.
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

// findNothingLeft calls an old instance gone when every new one is accounted for.
func findNothingLeft(c *collection) []claim {
	if len(c.arrivals()) > 0 {
		return nil
	}
	return c.eachLeaverIsGone("no new instance is left for it")
}

// findSimilarKeys doubts that "Bob" is gone while "bob" arrives.
func findSimilarKeys(c *collection) []claim {
	var claims []claim
	newKeys := indexKeys(c.arrivals())
	for _, old := range c.leavers() {
		if !isDigits(old.key.Text()) && newKeys.mayBeIn(old.key.Text()) {
			claims = append(claims, inDoubt(old, nil, "its key reads like a new one, but no attribute confirms it"))
		}
	}
	return claims
}

// findUnlistedKeys calls an old instance gone when its key is a real one, and
// others of the same format stay. That is an ordinary deletion under for_each.
func findUnlistedKeys(c *collection) []claim {
	if arePositions(c.olds) || slices.ContainsFunc(c.olds, func(old *instance) bool { return old.verdict() == shifts || !old.key.IsName() }) ||
		!slices.ContainsFunc(c.olds, func(old *instance) bool { return old.sameAddress != nil && old.originalKey == old.key }) {
		return nil
	}
	// Where other keys are changing too, this one may be one of them.
	if slices.ContainsFunc(c.olds, func(old *instance) bool {
		return old.verdict() == moves && old.match.evidence.Kind == ByKey && old.matched().collection == c
	}) {
		return nil
	}
	return c.eachLeaverIsGone("its key is no longer listed")
}
