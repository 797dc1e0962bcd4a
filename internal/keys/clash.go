package keys

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// placesInClash is how many positions a message lists for one repeated key.
const placesInClash = 100

// repeats returns the groups of two or more indexes below n that share an
// identity, in the order of their second members. An empty identity is ignored.
func repeats(n int, identity func(int) string) [][]int {
	first, groupOf := make(map[string]int, n), map[int]int{}
	var groups [][]int
	for i := range n {
		id := identity(i)
		if id == "" {
			continue
		}
		earlier, seen := first[id]
		if !seen {
			first[id] = i
		} else if g, ok := groupOf[earlier]; ok {
			groups[g] = append(groups[g], i)
		} else {
			groupOf[earlier] = len(groups)
			groups = append(groups, []int{earlier, i})
		}
	}
	return groups
}

// resolveClashes finds the items that share a key. It marks those that on_duplicate lets
// share an entry, and reports the rest.
func (k *keyer) resolveClashes(items []item) {
	identity := func(i int) string { return items[i].key }
	if k.spec.letterCase == caseUnique && k.spec.hash == 0 {
		identity = func(i int) string { return foldCase(items[i].key) }
	}
	for _, group := range repeats(len(items), identity) {
		clash := make([]item, len(group))
		for i, index := range group {
			clash[i] = items[index]
			items[index].merged = i > 0
		}
		first := clash[0]
		sameKey := !slices.ContainsFunc(clash, func(it item) bool { return it.key != first.key })
		// Items that differ only in unknown values pass for now: the call is
		// made again once those are known.
		identical := !slices.ContainsFunc(clash, func(it item) bool { return differ(it.value, first.value) })
		switch {
		case !sameKey:
			k.reportCaseClash(clash)
		case !identical || k.spec.onDuplicate != duplicateMerge:
			k.reportClash(clash, identical)
		}
	}
}

func (k *keyer) reportCaseClash(clash []item) {
	entries := placesOf(clash)
	if k.spec.textKnown() {
		for i, it := range clash {
			entries[i] += " (" + message.Quote(it.key) + ")"
		}
	}
	remedy := `Many services ignore case. Remove one, or set case = "sensitive" if they really are different things.`
	if others := k.otherDifferences(clash); len(others) > 0 {
		remedy = fmt.Sprintf("They also differ in %s. %s", message.List(message.QuoteAll(others)), remedy)
	}
	k.problems.Add(
		fmt.Sprintf("%s have keys that differ only by case: %s.",
			message.Count(len(clash), "item"), message.ListUpTo(entries, placesInClash)),
		remedy)
}

func (k *keyer) reportClash(clash []item, identical bool) {
	key := "the same key"
	if k.spec.textKnown() {
		key = "the key " + message.Quote(clash[0].key)
	}
	k.problems.Add(
		fmt.Sprintf("%s have %s: %s.", message.Count(len(clash), "item"),
			key, message.ListUpTo(placesOf(clash), placesInClash)),
		k.clashRemedy(clash, identical))
}

func (k *keyer) clashRemedy(clash []item, identical bool) string {
	remove := "Remove one"
	if len(clash) > 2 {
		remove = "Keep only one"
	}
	if identical && !slices.ContainsFunc(clash, func(it item) bool { return !it.value.IsWhollyKnown() }) {
		return fmt.Sprintf(`They are identical. %s, or set on_duplicate = "merge_identical".`, remove)
	}
	if cause := k.explainFormatClash(clash); cause != "" {
		return cause
	}
	others := k.otherDifferences(clash)
	switch {
	case len(others) > 0:
		return fmt.Sprintf("They differ in %s. %s%s.",
			message.List(message.QuoteAll(others)), remove, k.widerKey(clash, others))
	case identical:
		return fmt.Sprintf("They are equal in everything that is known so far. "+
			"%s, or add an attribute that tells them apart to the key.", remove)
	default:
		return fmt.Sprintf("They are written differently, but only in what this key ignores, "+
			"such as a value's type or a list's order. %s, or rename it.", remove)
	}
}

// explainFormatClash explains a clash between items whose parts differ but give the same
// text. It is empty if their parts are equal.
func (k *keyer) explainFormatClash(clash []item) string {
	first := encode(clash[0].parts)
	if !slices.ContainsFunc(clash, func(it item) bool { return encode(it.parts) != first }) {
		return ""
	}
	switch {
	case k.spec.hash != 0:
		return fmt.Sprintf("Their parts differ, but the first %d digits of their hashes agree. "+
			"Rename one, or raise hash, which changes every key.", k.spec.hash)
	case k.spec.escape:
		return "A list of one element is written like that element alone. Remove one, or set hash."
	case len(clash[0].parts) == 1 && len(clash[1].parts) == 1:
		return "Their parts differ, but a list is written as its elements joined with commas, so they read the same. " +
			"Set escape = true."
	default:
		return fmt.Sprintf("Their parts differ, but run together when joined with the separator %s. "+
			"Set escape = true, or choose a separator that no part contains.",
			message.Quote(k.spec.separator))
	}
}

// otherDifferences names the attributes outside the key in which items differ.
func (k *keyer) otherDifferences(clash []item) []string {
	return slices.DeleteFunc(differingAttributes(clash), func(name string) bool {
		return slices.ContainsFunc(k.spec.paths, func(p path) bool { return p.source == name || len(p.steps) == 0 })
	})
}

// widerKey proposes adding an attribute that would tell all the items apart.
func (k *keyer) widerKey(clash []item, differing []string) string {
	candidates := uniqueAttributes(clash, differing)
	if len(candidates) == 0 || len(k.spec.paths) == 0 {
		return ", or rename it"
	}
	var sources []string
	for _, p := range k.spec.paths {
		sources = append(sources, p.source)
	}
	return ", or make the key " + quotedList(append(sources, candidates[0]))
}
