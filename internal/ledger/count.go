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
	// Anonymous is set if the items only describe their objects, as sizes do, and do not
	// name them.
	Anonymous bool
	// Parallel has lists that are read at each item's position, and Pools lists that are
	// read at its key. Neither decides a key.
	Parallel, Pools map[string][]cty.Value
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

// Next gives each item of the next list its old key, or a new one. Where it cannot tell
// which old item a new one is, it pairs them in order as count would, and reports that in
// doubts. A parallel list or a pool that would give an item another entry is a doubt too.
func (c Count) Next(next Count) (keys []string, doubts, err error) {
	var problems message.Problems
	items := next.Items
	if checkLength("items", len(items), &problems); problems.Len() > 0 {
		return nil, nil, problems.Err()
	}
	if c.Items == nil && len(c.Keys) > 0 {
		if len(c.Keys) != len(items) {
			return nil, nil, message.Error(fmt.Sprintf("The import ID has %s, for %s.",
				message.Count(len(c.Keys), "key"), message.Count(len(items), "item")),
				"Give one key for each item, in the items' order, and edit the list only after that is applied.")
		}
		return c.Keys, nil, nil
	}
	m := matching{olds: itemsOf(c.Items), news: itemsOf(items), alignment: newAlignment(len(c.Items), len(items))}
	if problems = m.pairAll(next.Anonymous); problems.Len() == 0 {
		c.checkParallel(next, m.oldOf, &problems)
		c.checkPools(next, m.oldOf, &problems)
	}
	return c.keysFor(m.oldOf), problems.Err(), nil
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

// pairAll goes from the strongest evidence to the weakest, and returns the doubts.
func (m matching) pairAll(anonymous bool) (doubts message.Problems) {
	onlyResized := m.pairEqual()
	onlyReordered := !slices.Contains(m.oldOf, none) && !slices.Contains(m.newOf, none)
	links := m.links()
	m.pairAgreeing(links)
	proven := alignment{slices.Clone(m.oldOf), slices.Clone(m.newOf)}
	gaps := m.gaps()
	for _, g := range gaps {
		m.pairInOrder(g.olds, g.news)
	}
	doubts = m.doubts(gaps, links, proven)
	switch moved := m.firstMoved(); {
	case doubts.Len() > 0 && areEqual(m.olds):
		// It makes no difference which of them each new item is.
		m.pairByPosition()
		return message.Problems{}
	case anonymous && !onlyResized && !onlyReordered && moved != none:
		m.pairByPosition()
		doubts = message.Problems{}
		doubts.Add(fmt.Sprintf(
			"items[%d] may have been edited, or may be another item that has taken its place. Nothing names the items.", moved),
			"Apply in steps, each of which only adds items, only removes them, only reorders them, or edits one.")
	}
	return doubts
}

// firstMoved returns the first position of both lists that is not paired with itself, or none.
func (a alignment) firstMoved() int {
	for i := range min(len(a.oldOf), len(a.newOf)) {
		if a.oldOf[i] != i {
			return i
		}
	}
	return none
}

// pairByPosition starts over, and pairs the items as count would.
func (a alignment) pairByPosition() {
	for now := range a.oldOf {
		if a.oldOf[now] = now; now >= len(a.newOf) {
			a.oldOf[now] = none
		}
	}
}

func areEqual(items []item) bool {
	return !slices.ContainsFunc(items, func(it item) bool { return !it.equals(items[0]) })
}

func (m matching) pairInOrder(olds, news []int) {
	for i := range min(len(olds), len(news)) {
		m.pair(olds[i], news[i])
	}
}
