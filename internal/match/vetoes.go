package match

import (
	"fmt"
	"slices"
	"strings"
)

// hasOtherName objects if the old instance has a name of its own where the new
// one has its key. A value that others share, or that only numbers the instance,
// is no name.
func hasOtherName(p claim) string {
	c := p.old.collection
	t, clues, key := c.table(), c.keyClues(), textOf(p.new)
	differs := func(f feature) bool { had := t.at(p.old, f.attribute); return had != "" && had != f.value }
	// The words around a key may be edited, as an address's domain is, if a barer
	// copy of the key stays. Otherwise "db" could pass for "db-replica".
	barest := len(key.words)
	for i, f := range filter(clues.whole[p.new], func(f feature) bool { return t.has(p.old, f) }) {
		if count := len(words(f.value)); i == 0 || count < barest {
			barest = count
		}
	}
	other := filter(clues.whole[p.new], func(f feature) bool {
		had := feature{f.attribute, t.at(p.old, f.attribute)}
		return differs(f) && len(t.olds.holders[had]) == 1 && !slices.Equal(words(had.value), words(f.value)) &&
			(!key.isIn(had.value) || len(words(f.value)) <= barest) && !onlyNumbers(had, f, key)
	})
	if other = append(other, filter(clues.parts[p.new], differs)...); len(other) == 0 {
		return ""
	}
	return fmt.Sprintf("it may be %s, but %s, which carries that key, is not equal", p.new.address(), c.describe(other[0]))
}

// onlyNumbers reports whether an old value is the new one with the instance's
// position in place of its key: "web-0" for "web-alice".
func onlyNumbers(had, has feature, key keyText) bool {
	stem := slices.DeleteFunc(words(had.value), isDigits)
	return had.attribute.followsPosition && len(stem) > 0 &&
		slices.Equal(stem, slices.DeleteFunc(words(has.value), func(word string) bool {
			return isDigits(word) || slices.Contains(key.words, word) && !slices.Contains(stem, word)
		}))
}

// uniqueValueGoesElsewhere objects if a value that only the old instance had is
// in another new one, or the other way round. Against a key that is a name, it
// takes a name. Against a number, any value will do that is not a setting. An ID that
// stays at its address says nothing, since that is what a reference by index does.
func uniqueValueGoesElsewhere(p claim) string {
	c := p.old.collection
	key := p.new.key.Text()
	numeric := isDigits(key) || strings.TrimRight(key, "0123456789") != key && every(c.keyClues().of(p.new), func(clue []feature) bool { return c.isLabel(p.new, clue) })
	for _, f := range slices.Concat(c.table().rows[p.old], c.table().rows[p.new]) {
		old, in := c.table().soleHolders(f)
		telling := f.rank() == nameRank || numeric && !f.isSetting()
		if old != nil && (old != p.old || in != p.new) && telling && !f.attribute.followsPosition && (old.sameAddress != in || c.idOwners[f.value] == nil) {
			return fmt.Sprintf("it may be %s, but %s has the %s of %s", p.new.address(), in.address(), c.describe(f), old.address())
		}
	}
	return ""
}

// looksLikeAnother objects if either instance has all the values of some third
// one, position aside. One that keeps its address looks like its old self for no
// better reason than that its changes are not known yet.
func looksLikeAnother(p claim) string {
	c := p.old.collection
	if old, in := c.resembles().rival(p); old != nil && (old.sameAddress != in || !c.hasUnknownArgument(in)) {
		return fmt.Sprintf("it may be %s, but %s has the attributes of %s", p.new.address(), in.address(), old.address())
	}
	return ""
}

// isEqualToAnother is looksLikeAnother for the user's word. Sizes of 10, 20 and
// 30 may be no more than a coincidence, so it does not set those aside.
func isEqualToAnother(p claim) string {
	c := p.old.collection
	if p.new.collection != c {
		return ""
	}
	if old, in := c.equalsButForKey().rival(p); old != nil {
		return fmt.Sprintf("%s has the attributes of %s", in.address(), old.address())
	}
	for _, f := range c.table().rows[p.new] {
		if old, _ := c.table().soleHolders(f); old != nil && old != p.old && f.attribute.isOwnName && !f.attribute.followsPosition {
			return fmt.Sprintf("%s has the %s of %s", p.new.address(), c.describe(f), old.address())
		}
	}
	return ""
}

// rival returns a pair that has just one of a claim's instances.
func (pairs pairing) rival(p claim) (old, in *instance) {
	if other := pairs[p.old]; other != nil && other != p.new {
		return p.old, other
	}
	if other := pairs[p.new]; other != nil && other != p.old {
		return other, p.new
	}
	return nil, nil
}

// siblingShowsOtherwise objects if the same pair of keys is plainly not one thing
// in another block. Any block that had the same keys may have been a sibling.
func siblingShowsOtherwise(p claim) string {
	own := p.old.collection
	for _, c := range own.byOldKeys[own.oldKeys] {
		if old := c.oldByKey[originalKey(p.old)]; c != own && isOtherwise(old, c.newByKey[p.new.key.Text()], own) {
			return "it may go with " + old.address().String()
		}
	}
	return ""
}

// isOtherwise reports whether an old instance is something other than a new one,
// which may be nil, in a way that bears on another collection.
func isOtherwise(old, in *instance, other *collection) bool {
	c := old.collection
	if in == nil {
		// The block may have been split, so that it now has only some of the keys.
		return len(c.news) == 0 || other.newByKey[c.news[0].key.Text()] != nil
	}
	if old.match != nil || in.match != nil || old.gone != nil {
		return old.matched() != in
	}
	there := claim{old: old, new: in}
	return looksLikeAnother(there) != "" || uniqueValueGoesElsewhere(there) != "" || hasOtherName(there) != "" ||
		slices.ContainsFunc(c.table().edits(old, in), func(f feature) bool {
			return f.rank() >= textRank && !f.attribute.followsPosition && !f.attribute.cycles
		})
}

// siblingMayBeKeyedOtherwise objects to following a sibling whose items have a
// second attribute that would give the same keys, unless the source rules that out.
func siblingMayBeKeyedOtherwise(p claim) string {
	c, leader := p.old.collection, p.leader.collection
	if c.family.proved || !leader.rivalKey() || slices.Equal(c.block.RepeatsOver, []string{leader.name()}) {
		return ""
	}
	return fmt.Sprintf("it has the same keys as %s, but may take them from another attribute", leader.address)
}
