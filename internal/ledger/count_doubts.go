package ledger

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const twoSteps = "apply in two steps: first only the removal or insertion, then the rest"

// doubts reports the places where an object that is still wanted might be destroyed
// or given to another item. proven has the pairs from before the gaps were paired off.
// It names positions and attributes, never values.
func (m matching) doubts(gaps []gap, links []link, proven alignment) message.Problems {
	var problems message.Problems
	// left holds the old items whose gaps have no new item, and so seem to be deleted.
	left := set[int]{}
	for _, g := range gaps {
		switch {
		case len(g.news) == 0:
			for _, old := range g.olds {
				left[old] = true
			}
		case len(g.olds) > 0 && len(g.olds) != len(g.news) && !m.areCopies(g.olds):
			problems.Add(
				fmt.Sprintf("The list had %s, and has %s in %s place. Nothing shows which is an edit of which.",
					placesOf("the old", g.olds), placesOf("the new", g.news), message.Plural(len(g.olds), "its", "their")),
				"If the items are made from parallel lists, edit those lists together. Otherwise "+twoSteps+".")
		}
	}
	for _, v := range links {
		guessed := proven.areFree(v.old, v.now) && m.oldOf[v.now] != v.old
		if v.unique != nil && (left[v.old] || guessed) {
			what := "a value"
			if name := m.news[v.now].attributeOf(*v.unique); name != "" {
				what = "the " + message.Visible(name)
			}
			problems.Add(fmt.Sprintf(
				"The new items[%d] has %s that only the old items[%d] had, so it may be that item, moved and edited.",
				v.now, what, v.old),
				"If the items are made from parallel lists, edit those lists together. Otherwise apply in two steps: "+
					"first only the removal or the move, then the rest.")
		}
	}
	m.doubtUnknowns(left, &problems)
	// count would have kept the object of an item that was edited where it stands.
	for i := range min(len(m.olds), len(m.news)) {
		if problems.Len() == 0 && proven.areFree(i, i) && m.oldOf[i] != i {
			problems.Add(fmt.Sprintf(
				"The new items[%d] may be an edit of the old items[%[1]d], although its neighbours have changed.", i),
				"Apply in two steps: first only the edit, then the rest.")
		}
	}
	return problems
}

// areCopies reports whether several old items are equal, so that any will do for any new one.
func (m matching) areCopies(olds []int) bool {
	return len(olds) > 1 && !slices.ContainsFunc(olds, func(old int) bool { return !m.olds[old].equals(m.olds[olds[0]]) })
}

func (m matching) doubtUnknowns(left set[int], problems *message.Problems) {
	var all []int
	holders := map[leaf][]int{}
	for old, it := range m.olds {
		if left[old] {
			all = append(all, old)
			for _, l := range it.leaves {
				holders[l] = append(holders[l], old)
			}
		}
	}
	for now, it := range m.news {
		if it.isKnown() {
			continue
		}
		candidates := all
		for _, l := range it.leaves {
			if len(holders[l]) < len(candidates) {
				candidates = holders[l]
			}
		}
		if i := slices.IndexFunc(candidates, func(old int) bool { return it.mayEqual(m.olds[old]) }); i >= 0 {
			problems.Add(fmt.Sprintf(
				"The new items[%d] is not known until apply, and may be the old items[%d], which seems to have been removed.",
				now, candidates[i]),
				"Apply in two steps: first only the removal, then the change that makes values unknown.")
		}
	}
}

func placesOf(which string, positions []int) string {
	places := make([]string, len(positions))
	for i, position := range positions {
		places[i] = fmt.Sprintf("items[%d]", position)
	}
	return which + " " + message.ListUpTo(places, 5)
}
