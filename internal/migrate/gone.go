package migrate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// markProbable notes the open instances that have only equal attributes to
// join them, and joins them if the user trusts that.
func (c *collection) markProbable(trust bool) {
	if !slices.ContainsFunc(c.olds, (*instance).open) {
		return
	}
	for _, m := range undisputed(c.lookalikes()) {
		if m.old.open() && m.new.open() && m.old.gone == "" && m.old.doubt == "" {
			m.propose(trust)
		}
	}
}

// markReplaced marks as gone the old instances whose names show that they are
// none of the newcomers.
func (c *collection) markReplaced() {
	arrivals, leavers := filter(c.news, (*instance).open), filter(c.olds, (*instance).open)
	if len(arrivals) == 0 || len(leavers) == 0 {
		return
	}
	c.doubtNamesakes(arrivals)
	// An attribute is a name if it has identified an instance, or if the old
	// instances, too, carried their keys in it.
	names := maps.Clone(c.carriers().proven)
	for _, old := range leavers {
		if _, positional := old.key.Position(); !positional {
			key := textOf(old)
			for _, f := range filter(old.features(), func(f feature) bool { return key.isIn(f.value) }) {
				names[f.attribute] = true
			}
		}
	}
	suspects, carried := map[*instance]bool{}, map[*attribute]int{}
	for _, in := range arrivals {
		seen := map[*attribute]bool{}
		for _, clue := range c.carriers().clues(in) {
			for _, old := range c.oldIndex().holders(clue, namesakes) {
				suspects[old] = true
			}
			for _, f := range clue {
				seen[f.attribute] = names[f.attribute]
			}
		}
		for a, isName := range seen {
			if isName {
				carried[a]++
			}
		}
	}
	newKeys := indexKeys(arrivals)
	for _, old := range leavers {
		own := filter(old.features(), func(f feature) bool { return carried[f.attribute] == len(arrivals) })
		if len(own) > 0 && !suspects[old] && old.doubt == "" && old.gone == "" && !newKeys.anyIn(old.key.Text()) &&
			!slices.ContainsFunc(own, func(f feature) bool { return newKeys.anyIn(f.value) || c.isShared(f) }) {
			old.gone = "no new instance has its " + c.describe(own[0])
		}
	}
}

var ownName = regexp.MustCompile(`(?i)(^|\.)(name|username|login|email)$`)

// doubtNamesakes keeps an old instance from being called gone while a newcomer
// has its name, though not in the key.
func (c *collection) doubtNamesakes(arrivals []*instance) {
	for _, in := range arrivals {
		for _, f := range in.features() {
			if old := c.soleSource(f); old != nil && old.open() && old.doubt == "" && ownName.MatchString(f.attribute.path) && !old.hasAll(in.features()) {
				old.doubt = fmt.Sprintf("%s has the same %s, but that does not carry its key", in.address(), c.describe(f))
			}
		}
	}
}

// namesakes bounds the search for old instances that share a name.
const namesakes = 16

// isShared reports whether a whole name is common to more old instances than
// the search for namesakes would find.
func (c *collection) isShared(f feature) bool {
	return len(c.oldIndex()[f]) > namesakes && len(c.carriers().parts) == 0
}

// markLeftovers settles the open old instances that nothing else has.
func (c *collection) markLeftovers() {
	arrivals := filter(c.news, (*instance).open)
	newKeys := indexKeys(arrivals)
	positional := arePositions(c.olds)
	// Where real keys stay, the key format has not changed.
	sameFormat := !positional && slices.ContainsFunc(c.olds, func(old *instance) bool { return old.twin != nil && old.was == old.key })
	for _, old := range filter(c.olds, (*instance).open) {
		switch {
		case old.gone != "":
		case len(arrivals) == 0 && c.resembles == nil:
			old.gone = "no new instance is left for it"
		case old.doubt != "" || old.probable != nil:
		case !old.key.IsName() || positional:
			old.doubt = "its key is a position, and nothing shows which new instance it is"
		case newKeys.anyIn(old.key.Text()):
			old.doubt = "its key reads like a new one, but no attribute confirms it"
		case sameFormat:
			old.gone = "its key is no longer listed"
		}
	}
}

// A keyIndex files each key under its rarest word, to find the keys that a
// value holds without trying them all.
type keyIndex map[string][]keyText

func indexKeys(instances []*instance) keyIndex {
	keys, uses := make([]keyText, len(instances)), map[string]int{}
	for i, in := range instances {
		keys[i] = textOf(in)
		for _, word := range keys[i].words {
			uses[word]++
		}
	}
	ix := keyIndex{}
	for _, key := range keys {
		if len(key.words) > 0 {
			rarest := slices.MinFunc(key.words, func(a, b string) int { return uses[a] - uses[b] })
			ix[rarest] = append(ix[rarest], key)
		}
	}
	return ix
}

func (ix keyIndex) anyIn(value string) bool {
	return slices.ContainsFunc(words(value), func(word string) bool {
		return slices.ContainsFunc(ix[word], func(key keyText) bool { return key.isIn(value) })
	})
}
