package match

import (
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// keyClues are the features that hold each new instance's key. An attribute
// counts only if it holds the key in most instances, since a role that happens
// to be called like one user does not identify that user.
type keyClues struct {
	// A feature in whole holds all of the key. The features in parts hold it between
	// them, and those in partial hold only some of it. An instance is in just one of the
	// three.
	whole, parts, partial map[*instance][]feature
	// carries holds the attributes of the whole features.
	carries map[*attribute]bool
}

func (c *collection) findKeyClues() *keyClues {
	k := &keyClues{parts: map[*instance][]feature{}, partial: map[*instance][]feature{}, carries: map[*attribute]bool{}}
	if arePositions(c.news) {
		return k
	}
	keys := make(map[*instance]keyText, len(c.news))
	for _, in := range c.news {
		keys[in] = textOf(in)
	}
	most := len(c.news)/2 + 1
	// Not every key need have every part, as in "ssh-tcp" and "http-80-tcp".
	half := min(most, max(2, (len(c.news)+1)/2))
	k.whole = c.inAtLeast(most, func(in *instance, value string) bool { return keys[in].isIn(value) })
	runs := c.inAtLeast(half, func(in *instance, value string) bool {
		return len(k.whole[in]) == 0 && keys[in].hasPart(value)
	})
	// A part may also be one word of a value, as www is of www.example.test.
	missing := map[*instance][]string{}
	for _, in := range c.news {
		for _, f := range k.whole[in] {
			k.carries[f.attribute] = true
		}
		if len(k.whole[in]) == 0 {
			missing[in] = uncovered(keys[in].words, runs[in])
		}
	}
	inside := c.inAtLeast(most, func(in *instance, value string) bool {
		return len(missing[in]) > 0 &&
			slices.ContainsFunc(words(value), func(word string) bool { return slices.Contains(missing[in], word) })
	})
	for in, features := range inside {
		inside[in] = filter(features, func(f feature) bool { return !f.attribute.followsPosition })
	}
	common := commonWords(c.news, keys)
	for in, words := range missing {
		parts := slices.Concat(runs[in], inside[in])
		slices.SortFunc(parts, func(a, b feature) int { return a.attribute.order - b.attribute.order })
		rest := uncovered(words, inside[in])
		// A word that every key has need not be found in an attribute, unless the rest
		// of the key is only a number.
		named := slices.ContainsFunc(keys[in].words, func(word string) bool { return !isDigits(word) && !common[word] })
		if len(rest) == 0 || named && every(rest, func(word string) bool { return common[word] }) {
			k.parts[in] = parts
		} else {
			k.partial[in] = parts
		}
	}
	return k
}

func uncovered(needed []string, features []feature) []string {
	var held []string
	for _, f := range features {
		held = append(held, words(f.value)...)
	}
	return filter(needed, func(word string) bool { return !slices.Contains(held, word) })
}

// commonWords returns the words that every key starts with, or ends with.
func commonWords(instances []*instance, keys map[*instance]keyText) map[string]bool {
	common, first := map[string]bool{}, keys[instances[0]].words
	for i, word := range first {
		common[word] = common[word] || len(instances) > 1 && (every(instances, func(in *instance) bool {
			words := keys[in].words
			return len(words) > i && slices.Equal(words[:i+1], first[:i+1])
		}) || every(instances, func(in *instance) bool {
			words := keys[in].words
			return len(words) >= len(first)-i && slices.Equal(words[len(words)-len(first)+i:], first[i:])
		}))
	}
	return common
}

// inAtLeast returns each new instance's features that pass the test. It keeps only the
// attributes at which enough instances pass.
func (c *collection) inAtLeast(enough int, test func(in *instance, value string) bool) map[*instance][]feature {
	passed, count := make(map[*instance][]feature, len(c.news)), map[*attribute]int{}
	for _, in := range c.news {
		passed[in] = filter(c.table().rows[in], func(f feature) bool { return test(in, f.value) })
		for _, f := range passed[in] {
			count[f.attribute]++
		}
	}
	for in, features := range passed {
		passed[in] = filter(features, func(f feature) bool { return count[f.attribute] >= enough })
	}
	return passed
}

// of returns sets of features. Any one set is enough to identify the instance.
func (k *keyClues) of(in *instance) [][]feature {
	if parts := k.parts[in]; len(parts) > 0 {
		return [][]feature{parts}
	}
	return slices.Collect(slices.Chunk(k.whole[in], 1))
}

// isLabel reports whether a clue singles out an old instance only by its position, as
// "node-4" does. That is no evidence that it is the item with ID 4. An IP address in the
// key is never a label, even if the addresses are evenly spaced.
func (c *collection) isLabel(in *instance, clue []feature) bool {
	own := filter(clue, func(f feature) bool {
		return !f.attribute.followsPosition || numbersIn(f.value).isAddress && strings.Contains(in.key.Text(), f.value)
	})
	return len(own) < len(clue) && c.table().olds.only(own...) == nil
}

// findKeys pairs a new instance with the one old instance that has the same values in
// the attributes that hold its key.
func findKeys(c *collection) []claim { return c.pairByKey(false) }

func (c *collection) pairByKey(byLabel bool) []claim {
	if c.unchanged {
		return nil
	}
	var claims []claim
	t := c.table()
	for _, in := range c.news {
		for _, clue := range c.keyClues().of(in) {
			if old := t.olds.only(clue...); old != nil && t.news.only(clue...) == in && c.isLabel(in, clue) == byLabel {
				claims = append(claims, same(old, in, ByKey,
					c.describeAll(clue)+message.Plural(len(clue), " carries the key, and is equal", " carry the key, and are equal")))
			}
		}
	}
	return distinct(claims)
}

// findPartialKeys handles the few keys of a collection that have a word which is in no
// attribute. It pairs such an instance if the rest of its key is in attributes, and
// every attribute is equal.
func findPartialKeys(c *collection) []claim {
	k := c.keyClues()
	if 2*len(k.partial) >= len(c.news) {
		return nil
	}
	var claims []claim
	for _, in := range c.unmatchedNew() {
		if old := c.table().olds.only(k.partial[in]...); old != nil && old == c.equals()[in] && old.unmatched() {
			claims = append(claims, same(old, in, ByKey,
				"every known attribute is equal, and part of the key is in "+c.describeAll(k.partial[in])))
		}
	}
	return claims
}
