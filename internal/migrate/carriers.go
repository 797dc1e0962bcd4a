package migrate

import (
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// carriers are the features that hold each new instance's key. An attribute
// counts only if it holds the key in most instances, since a role that happens
// to be called like one user does not identify that user.
type carriers struct {
	// whole features each hold all of the key. parts hold it between them, and
	// are used only where there are no whole ones.
	whole, parts map[*instance][]feature
	// proven holds the attributes that have identified some instance.
	proven map[*attribute]bool
}

func (c *collection) findCarriers() *carriers {
	found := &carriers{proven: map[*attribute]bool{}}
	if arePositions(c.news) {
		return found
	}
	found.whole = c.inMost(keyText.isIn)
	found.parts = c.inMost(keyText.hasPart)
	for in, parts := range found.parts {
		var covered []string
		for _, f := range parts {
			covered = append(covered, f.value)
		}
		if len(found.whole[in]) > 0 || !textOf(in).isIn(strings.Join(covered, " ")) {
			delete(found.parts, in)
		}
	}
	return found
}

// inMost returns each new instance's features that pass the test, at the
// attributes where most instances have one that does.
func (c *collection) inMost(test func(keyText, string) bool) map[*instance][]feature {
	passed, count := map[*instance][]feature{}, map[*attribute]int{}
	for _, in := range c.news {
		key := textOf(in)
		passed[in] = filter(in.features(), func(f feature) bool { return test(key, f.value) })
		for i, f := range passed[in] {
			if i == 0 || passed[in][i-1].attribute != f.attribute {
				count[f.attribute]++
			}
		}
	}
	for in, features := range passed {
		passed[in] = filter(features, func(f feature) bool { return 2*count[f.attribute] > len(c.news) })
	}
	return passed
}

// clues returns the sets of features of which any one identifies the instance.
func (k *carriers) clues(in *instance) [][]feature {
	if parts := k.parts[in]; len(parts) > 0 {
		return [][]feature{parts}
	}
	return slices.Collect(slices.Chunk(k.whole[in], 1))
}

// matchByKey pairs a new instance with the one old instance that is equal to it
// in what carries its key.
func (c *collection) matchByKey() {
	var matches []match
	proofs := map[*instance][]feature{}
	for _, in := range c.news {
		var found []*instance
		for _, clue := range c.carriers().clues(in) {
			old := c.oldIndex().only(clue...)
			if old == nil || c.newIndex().only(clue...) != in {
				continue
			}
			proofs[in] = append(proofs[in], clue...)
			if !slices.Contains(found, old) {
				found = append(found, old)
				matches = append(matches, match{old, in, c.keyEvidence(clue)})
			}
		}
	}
	for _, m := range undisputed(matches) {
		if c.contradicts(m.old, m.new) {
			m.old.doubt = "only some of the attributes that carry the key of " + m.new.address().String() + " are equal"
			continue
		}
		m.accept()
		for _, f := range proofs[m.new] {
			c.carriers().proven[f.attribute] = true
		}
	}
}

func (c *collection) keyEvidence(clue []feature) Evidence {
	names := make([]string, len(clue))
	for i, f := range clue {
		names[i] = c.describe(f)
	}
	return Evidence{ByKey, message.List(names) + message.Plural(len(clue), " carries the key, and is equal", " carry the key, and are equal")}
}

// describe names a feature's attribute, from where the collection stands.
func (c *collection) describe(f feature) string {
	inside := f.attribute.owner[len(c.address.InConfiguration().String()):]
	if inside == "" {
		return c.plan.secrets.path(f)
	}
	return inside[1:] + "." + c.plan.secrets.path(f)
}

// contradicts reports whether the old instance has a name of its own where the
// new one has its key. A value that others share, or that only numbers the
// instance, is no name.
func (c *collection) contradicts(old, in *instance) bool {
	differs := func(f feature) bool { return len(old.at(f.attribute)) > 0 && !old.has(f) }
	if slices.ContainsFunc(c.carriers().parts[in], differs) {
		return true
	}
	changed := filter(c.carriers().whole[in], differs)
	if len(changed) == 0 {
		return false
	}
	// The words around a key may be edited, as an address's domain is, if a
	// barer copy of the key stays. Otherwise "db" could pass for "db-replica".
	key := textOf(in)
	barest := len(key.words)
	if equal := filter(c.carriers().whole[in], old.has); len(equal) > 0 {
		barest = slices.Min(wordCounts(equal))
	}
	return slices.ContainsFunc(changed, func(f feature) bool {
		had, now := old.at(f.attribute), words(f.value)
		return slices.ContainsFunc(had, func(h feature) bool { return len(c.oldIndex()[h]) == 1 }) &&
			!slices.ContainsFunc(had, func(h feature) bool {
				return key.isIn(h.value) && len(now) > barest || slices.Equal(words(h.value), now) || c.onlyNumbers(h, f, key)
			})
	})
}

func wordCounts(features []feature) []int {
	counts := make([]int, len(features))
	for i, f := range features {
		counts[i] = len(words(f.value))
	}
	return counts
}

// onlyNumbers reports whether an old value is the new one with the instance's
// position in place of its key: "web-0" for "web-alice".
func (c *collection) onlyNumbers(had, has feature, key keyText) bool {
	rest := func(value string, drop func(string) bool) []string { return slices.DeleteFunc(words(value), drop) }
	isNumber := func(word string) bool { return strings.Trim(word, "0123456789") == "" }
	stem := rest(had.value, isNumber)
	return len(stem) > 0 && c.followsPosition(had.attribute) &&
		slices.Equal(stem, rest(has.value, func(word string) bool { return isNumber(word) || slices.Contains(key.words, word) }))
}
