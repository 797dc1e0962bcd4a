package ledger

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Count is a list of items, and the key of each.
type Count struct {
	Keys []string
	// Items is nil after an import, which gives only the keys.
	Items []cty.Value
}

// Validate reports a Count that no plan could have made.
func (c Count) Validate() error {
	var problems message.Problems
	checkKeys(c.Keys, &problems)
	for i, key := range c.Keys {
		if _, isNumber := address.Name(key).Position(); !isNumber {
			problems.Add(fmt.Sprintf("keys[%d] is not a whole number.", i), `The keys are "0", "1" and so on.`)
		}
	}
	if c.Items != nil && len(c.Items) != len(c.Keys) {
		problems.Add("items and keys differ in length.", "Each item has a key.")
	}
	return problems.Err()
}

// Next gives each item its old key, or a new one. Where it cannot tell which old item a
// new one is, it pairs them in order as count would, and reports that in doubts.
func (c Count) Next(items []cty.Value) (keys []string, doubts, err error) {
	var problems message.Problems
	if checkLength("items", len(items), &problems); problems.Len() > 0 {
		return nil, nil, problems.Err()
	}
	if c.Items == nil && len(c.Keys) > 0 {
		if len(c.Keys) != len(items) {
			return nil, nil, message.Error(fmt.Sprintf("The import ID has %s, for %s.", message.Count(len(c.Keys), "key"), message.Count(len(items), "item")),
				"Give one key for each item, in the items' order, and edit the list only after that is applied.")
		}
		return c.Keys, nil, nil
	}
	m := matching{olds: itemsOf(c.Items), news: itemsOf(items), alignment: newAlignment(len(c.Items), len(items))}
	m.pairEqual()
	shared := m.findUniqueValues()
	m.pairEdited(shared)
	gaps := m.gaps()
	for _, g := range gaps {
		m.pairInOrder(g.olds, g.news)
	}
	return c.keysFor(m.oldOf), m.doubts(gaps, shared), nil
}

// keysFor returns each item's key. A new item gets the lowest key that was not in use
// when the plan began.
func (c Count) keysFor(oldOf []int) []string {
	keys, held, next := make([]string, len(oldOf)), setOf(c.Keys), 0
	for i, old := range oldOf {
		if old != none {
			keys[i] = c.Keys[old]
			continue
		}
		for held[strconv.Itoa(next)] {
			next++
		}
		keys[i], next = strconv.Itoa(next), next+1
	}
	return keys
}

// A matching works out which old item each new item is.
type matching struct {
	olds, news []item
	alignment
}

// pairEqual pairs the items that did not change. If an item now has more or fewer
// copies, its neighbours show which copies stayed.
func (m matching) pairEqual() {
	copies := map[string]*gap{}
	var groups []*gap
	for old, it := range m.olds {
		if copies[it.whole] == nil {
			copies[it.whole] = &gap{}
			groups = append(groups, copies[it.whole])
		}
		copies[it.whole].olds = append(copies[it.whole].olds, old)
	}
	for now, it := range m.news {
		if g := copies[it.whole]; g != nil && it.isKnown() {
			g.news = append(g.news, now)
		}
	}
	for _, g := range groups {
		if len(g.olds) == len(g.news) {
			m.pairInOrder(g.olds, g.news)
		}
	}
	for _, g := range m.gaps() {
		m.pairEqualInPlace(g)
	}
	for _, g := range groups {
		m.pairInOrder(selectPaired(g.olds, m.newOf, false), selectPaired(g.news, m.oldOf, false))
		m.pairInOrder(selectPaired(g.olds, m.newOf, true), selectPaired(g.news, m.oldOf, true))
	}
}

// selectPaired returns the positions that are paired, or with paired false, those that
// are not.
func selectPaired(positions, counterparts []int, paired bool) []int {
	return slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return (counterparts[i] != none) != paired })
}

func (m matching) pairInOrder(olds, news []int) {
	for i := range min(len(olds), len(news)) {
		m.pair(olds[i], news[i])
	}
}

// pairEqualInPlace pairs the equal items at either end of a gap. If as many old items as
// new are then left, it also pairs those that are equal at the same offset.
func (m matching) pairEqualInPlace(g gap) {
	pairs := func(old, now int) bool {
		equal := m.news[g.news[now]].equals(m.olds[g.olds[old]])
		if equal {
			m.pair(g.olds[old], g.news[now])
		}
		return equal
	}
	for len(g.olds) > 0 && len(g.news) > 0 && pairs(0, 0) {
		g = gap{g.olds[1:], g.news[1:]}
	}
	for len(g.olds) > 0 && len(g.news) > 0 && pairs(len(g.olds)-1, len(g.news)-1) {
		g = gap{g.olds[:len(g.olds)-1], g.news[:len(g.news)-1]}
	}
	for i := 0; len(g.olds) == len(g.news) && i < len(g.olds); i++ {
		pairs(i, i)
	}
}

// A uniqueValue is a value that exactly one old item and one new item have.
type uniqueValue struct {
	old, now int
	leaf     leaf
}

// findUniqueValues returns one uniqueValue for each unpaired old item and unpaired new
// item that share any.
func (m matching) findUniqueValues() []uniqueValue {
	type holders struct{ olds, news, old int }
	all := map[leaf]holders{}
	for old, it := range m.olds {
		for _, l := range it.leaves {
			all[l] = holders{olds: all[l].olds + 1, old: old}
		}
	}
	for _, it := range m.news {
		for _, l := range it.leaves {
			if h, ok := all[l]; ok {
				h.news++
				all[l] = h
			}
		}
	}
	var shared []uniqueValue
	seen := set[[2]int]{}
	for now, it := range m.news {
		for _, l := range it.leaves {
			if h := all[l]; h.olds == 1 && h.news == 1 && m.oldOf[now] == none && m.newOf[h.old] == none && !seen[[2]int{h.old, now}] {
				shared, seen[[2]int{h.old, now}] = append(shared, uniqueValue{h.old, now, l}), true
			}
		}
	}
	return shared
}

// pairEdited pairs two items of a gap that share a unique value with each other, and
// none with any other item of that gap.
func (m matching) pairEdited(shared []uniqueValue) {
	gapOfOld, gapOfNew := m.placesIn(m.gaps())
	shared = slices.DeleteFunc(slices.Clone(shared), func(v uniqueValue) bool { return gapOfOld[v.old] != gapOfNew[v.now] })
	oldShares, newShares := make([]int, len(m.olds)), make([]int, len(m.news))
	for _, v := range shared {
		oldShares[v.old]++
		newShares[v.now]++
	}
	for _, v := range shared {
		if oldShares[v.old] == 1 && newShares[v.now] == 1 {
			m.pair(v.old, v.now)
		}
	}
}

// placesIn returns the number of each item's gap, counting from 1, or 0 for none.
func (m matching) placesIn(gaps []gap) (ofOld, ofNew []int) {
	ofOld, ofNew = make([]int, len(m.olds)), make([]int, len(m.news))
	for i, g := range gaps {
		for _, old := range g.olds {
			ofOld[old] = i + 1
		}
		for _, now := range g.news {
			ofNew[now] = i + 1
		}
	}
	return ofOld, ofNew
}
