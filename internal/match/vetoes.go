package match

import (
	"fmt"
	"slices"
	"strings"
)

// hasOtherName objects if the attribute that holds the new instance's key has a
// different name in the old instance. A value that other instances share, or that only
// numbers the instance, does not count as a name.
func hasOtherName(p claim) string {
	c := p.old.collection
	t, clues, key := c.table(), c.keyClues(), textOf(p.new)
	differs := func(f feature) bool { had := t.at(p.old, f.attribute); return had != "" && had != f.value }
	// Words around the key may be edited, such as the domain of an email address, but
	// only if a value with fewer extra words is unchanged. Otherwise "db" could pass for
	// "db-replica".
	fewestWords := len(key.words)
	for i, f := range filter(clues.whole[p.new], func(f feature) bool { return t.has(p.old, f) }) {
		if count := len(words(f.value)); i == 0 || count < fewestWords {
			fewestWords = count
		}
	}
	other := filter(clues.whole[p.new], func(f feature) bool {
		had := feature{f.attribute, t.at(p.old, f.attribute)}
		return differs(f) && len(t.olds.holders[had]) == 1 && !slices.Equal(words(had.value), words(f.value)) &&
			(!key.isIn(had.value) || len(words(f.value)) <= fewestWords) && !onlyNumbers(had, f, key)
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

// uniqueValueGoesElsewhere objects if a value that only the old instance had is now in
// another new one, or the other way round. If the new key is a name, only a name-like
// value counts. If it is a number, any value counts that is not a setting. An ID that
// stays at its address does not count, since a reference by index always behaves so.
func uniqueValueGoesElsewhere(p claim) string {
	c := p.old.collection
	key := p.new.key.Text()
	numeric := isDigits(key) || strings.TrimRight(key, "0123456789") != key &&
		every(c.keyClues().of(p.new), func(clue []feature) bool { return c.isLabel(p.new, clue) })
	for _, f := range slices.Concat(c.table().rows[p.old], c.table().rows[p.new]) {
		old, in := c.table().soleHolders(f)
		distinctive := f.rank() == nameRank || numeric && !f.isSetting()
		if old != nil && (old != p.old || in != p.new) && distinctive &&
			!f.attribute.followsPosition && (old.sameAddress != in || c.idOwners[f.value] == nil) {
			return fmt.Sprintf("it may be %s, but %s has the %s of %s",
				p.new.address(), in.address(), c.describe(f), old.address())
		}
	}
	return ""
}

// looksLikeAnother objects if either instance has all the values of a third one, apart
// from those that follow position. It ignores an instance that keeps its address and has
// unknown arguments, which looks unchanged only because its changes are not known yet.
func looksLikeAnother(p claim) string {
	c := p.old.collection
	if old, in := c.resembles().rival(p); old != nil && (old.sameAddress != in || !c.hasUnknownArgument(in)) {
		return fmt.Sprintf("it may be %s, but %s has the attributes of %s", p.new.address(), in.address(), old.address())
	}
	return ""
}

// isEqualToAnother is a stricter looksLikeAnother, for overruling --old-keys. It also
// compares values that only seem to follow position, since sizes of 10, 20 and 30 may be
// a coincidence.
func isEqualToAnother(p claim) string {
	c := p.old.collection
	if p.new.collection != c {
		return ""
	}
	if old, in := c.equalsButForKey().rival(p); old != nil {
		return fmt.Sprintf("%s has the attributes of %s", in.address(), old.address())
	}
	for _, f := range c.table().rows[p.new] {
		if old, _ := c.table().soleHolders(f); old != nil && old != p.old &&
			f.attribute.isOwnName && !f.attribute.followsPosition {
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

// siblingShowsOtherwise objects if, in another block, the same old key and new key are
// plainly different things. Any block that had the same old keys is consulted.
func siblingShowsOtherwise(p claim) string {
	own := p.old.collection
	for _, c := range own.byOldKeys[own.oldKeys] {
		if old := c.oldByKey[originalKey(p.old)]; c != own && contradictsPair(old, c.newByKey[p.new.key.Text()], own) {
			return "it may go with " + old.address().String()
		}
	}
	return ""
}

// contradictsPair reports whether an old instance is plainly not the given new one, so
// that the same pair of keys is unlikely in the other collection too. in is nil if this
// collection has no such new key.
func contradictsPair(old, in *instance, other *collection) bool {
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
	if c.family.proved || !leader.secondKeyAttribute() || slices.Equal(c.block.RepeatsOver, []string{leader.name()}) {
		return ""
	}
	return fmt.Sprintf("it has the same keys as %s, but may take them from another attribute", leader.address)
}

// hasOtherNumber objects if the new instance is numbered, in its key and its label, as
// another old one was, and the two share nothing of their own but a zone or a size.
func hasOtherNumber(p claim) string {
	c, t := p.old.collection, p.old.collection.table()
	if _, _, isNumbered := splitKey(p.new.key.Text()); !isNumbered ||
		slices.ContainsFunc(t.rows[p.new], func(f feature) bool {
			holder, _ := t.soleHolders(f)
			return holder == p.old && !f.isSetting() && !f.attribute.cycles
		}) {
		return ""
	}
	for _, f := range t.edits(p.old, p.new) {
		if holders := t.olds.holders[f]; f.attribute.followsPosition && !numbersIn(f.value).isAddress && len(holders) == 1 {
			return fmt.Sprintf("%s has the %s of %s", p.new.address(), c.describe(f), holders[0].address())
		}
	}
	return ""
}
