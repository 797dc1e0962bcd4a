package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// A link is an old and a new item that are not equal, but have values in common.
type link struct {
	old, now int
	// shared has those values. Their number is how much the items agree.
	shared []leaf
	// unique is one of them that no other item of either list has, or nil.
	unique *leaf
	// sameName is set if they have the same name or id, which no other item has.
	// sameTraits is set if they agree in every attribute that tells all the items apart.
	sameName, sameTraits bool
}

// holders says which items have a value.
type holders struct {
	olds, news int
	// unpaired has the positions of the old ones that are not paired yet.
	unpaired []int
}

// links compares the unpaired items. In a long list, a value that many items have links
// none by itself, so that the work stays linear.
func (m matching) links() (links []link) {
	const mostLinks = 200_000
	unpaired := 0
	for _, old := range m.oldOf {
		if old == none {
			unpaired++
		}
	}
	if unpaired == 0 || !slices.Contains(m.newOf, none) {
		return nil
	}
	all, repeating := m.findHolders()
	for now, it := range m.news {
		if m.oldOf[now] != none {
			continue
		}
		candidates := set[int]{}
		if now < len(m.olds) {
			candidates[now] = true
		}
		for _, l := range it.leaves {
			if olds := all[l].unpaired; len(olds) <= max(2, mostLinks/unpaired) {
				maps.Copy(candidates, setOf(olds))
			}
		}
		for _, old := range slices.Sorted(maps.Keys(candidates)) {
			found := link{old: old, now: now}
			for i, l := range it.leaves {
				if _, has := slices.BinarySearch(all[l].unpaired, old); has {
					if found.shared = append(found.shared, l); all[l].olds == 1 && all[l].news == 1 {
						found.unique = cmp.Or(found.unique, &it.leaves[i])
					}
				}
			}
			if found.unique != nil {
				found.sameName, found.sameTraits = m.olds[old].isToldBy(found.shared, repeating)
			}
			if found.shared != nil {
				links = append(links, found)
			}
		}
	}
	return links
}

// findHolders also returns the paths at which two items of one list have the same value.
func (m matching) findHolders() (all map[leaf]*holders, repeating set[string]) {
	all, repeating = map[leaf]*holders{}, set[string]{}
	for i, it := range slices.Concat(m.olds, m.news) {
		for _, l := range it.leaves {
			if all[l] == nil {
				all[l] = &holders{}
			}
			h := all[l]
			if i >= len(m.olds) {
				h.news++
			} else if h.olds++; m.newOf[i] == none {
				h.unpaired = append(h.unpaired, i)
			}
			if h.olds > 1 || h.news > 1 {
				repeating[l.path] = true
			}
		}
	}
	return all, repeating
}

// isToldBy reports whether some of an object's values include its name and id, and
// whether they include each attribute that differs between all items. A number does not
// count for that, since sizes often all differ by chance.
func (it item) isToldBy(values []leaf, repeating set[string]) (byName, byTraits bool) {
	var names, traits []leaf
	for _, l := range it.leaves {
		attribute := it.attributeOf(l)
		_, notNumber := strconv.ParseFloat(l.text, 64)
		switch {
		case repeating[l.path] || attribute == "" || l.path != strconv.Quote(attribute):
		case attribute == "name" || attribute == "id":
			names = append(names, l)
		case notNumber != nil:
			traits = append(traits, l)
		}
	}
	hasAll := func(wanted []leaf) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(l leaf) bool { return !slices.Contains(values, l) })
	}
	return hasAll(names), len(names) == 0 && hasAll(traits)
}

// pairAgreeing pairs items that were edited: those with the same name, then those that
// stayed in place, and then those that clearly moved.
func (m matching) pairAgreeing(links []link) {
	if len(links) == 0 {
		return
	}
	for _, l := range links {
		if l.sameName && m.areFree(l.old, l.now) {
			m.pair(l.old, l.now)
		}
	}
	m.pairInPlace(m.free(links))
	m.pairMoved(m.free(links))
}

func (m matching) free(links []link) []link {
	return slices.DeleteFunc(slices.Clone(links), func(l link) bool { return !m.areFree(l.old, l.now) })
}

// A best is how much an item agrees with any other at most, and with how many it does.
type best struct{ agreement, ties int }

func (b *best) add(l link) {
	if len(l.shared) > b.agreement {
		*b = best{agreement: len(l.shared)}
	}
	if len(l.shared) == b.agreement {
		b.ties++
	}
}

func (m matching) bests(links []link) (ofOld, ofNew []best) {
	ofOld, ofNew = make([]best, len(m.olds)), make([]best, len(m.news))
	for _, l := range links {
		ofOld[l.old].add(l)
		ofNew[l.now].add(l)
	}
	return ofOld, ofNew
}

// pairInPlace pairs an item with the one that had its position, if neither agrees better
// with another. A rival that agrees just as well, and has no such pair of its own, leaves
// that open if it is in the same gap or shares a unique value.
func (m matching) pairInPlace(links []link) {
	ofOld, ofNew := m.bests(links)
	agreement := map[int]int{}
	for _, l := range links {
		if n := len(l.shared); l.old == l.now && n == ofOld[l.old].agreement && n == ofNew[l.now].agreement {
			agreement[l.old] = n
		}
	}
	gapOfOld, gapOfNew := m.placesIn(m.gaps())
	contested := set[int]{}
	for _, l := range links {
		if l.unique != nil || gapOfOld[l.old] == gapOfNew[l.now] {
			contested[l.old] = contested[l.old] || agreement[l.old] == len(l.shared) && agreement[l.now] == 0
			contested[l.now] = contested[l.now] || agreement[l.now] == len(l.shared) && agreement[l.old] == 0
		}
	}
	for position := range agreement {
		if !contested[position] {
			m.pair(position, position)
		}
	}
}

// pairMoved pairs two items that agree better with each other than with any other, unless
// either could as well be an edit of what was in its position.
func (m matching) pairMoved(links []link) {
	ofOld, ofNew := m.bests(links)
	inPlace := map[int]link{}
	for _, l := range links {
		if l.old == l.now {
			inPlace[l.old] = l
		}
	}
	gapOfOld, gapOfNew := m.placesIn(m.gaps())
	var sure []link
	for _, l := range links {
		alone, it := best{len(l.shared), 1}, m.news[l.now]
		// Among an object's attributes one may be a name. The parts of a tuple weigh alike.
		isClear := l.unique != nil && it.isObject || 2*len(l.shared) > len(it.leaves)
		inPlaceToo := slices.ContainsFunc(slices.Concat(inPlace[l.old].shared, inPlace[l.now].shared), func(value leaf) bool {
			return !slices.Contains(l.shared, value)
		})
		if ofOld[l.old] == alone && ofNew[l.now] == alone && !inPlaceToo &&
			(l.sameTraits || isClear && gapOfOld[l.old] == gapOfNew[l.now]) {
			sure = append(sure, l)
		}
	}
	for _, l := range sure {
		m.pair(l.old, l.now)
	}
}
