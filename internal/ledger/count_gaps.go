package ledger

import (
	"slices"
	"sort"
)

// none stands for no item, and for either end of the list.
const none = -1

// An alignment records which old item each new one is, by their positions.
type alignment struct{ oldOf, newOf []int }

func newAlignment(olds, news int) alignment {
	return alignment{oldOf: slices.Repeat([]int{none}, news), newOf: slices.Repeat([]int{none}, olds)}
}

func (a alignment) pair(old, now int) { a.oldOf[now], a.newOf[old] = old, now }

func (a alignment) areFree(old, now int) bool { return a.newOf[old] == none && a.oldOf[now] == none }

// A gap is the unpaired items, old and new, between the same paired neighbours.
type gap struct{ olds, news []int }

// A run is a sequence of unpaired items in one list. neighbours holds the old positions
// of the paired items on either side of it.
type run struct {
	positions  []int
	neighbours [2]int
}

// runsIn finds the runs in one list. oldPosition gives none for an unpaired item.
func runsIn(length int, oldPosition func(int) int) []run {
	var runs []run
	for i := 0; i < length; i++ {
		r := run{neighbours: [2]int{none, none}}
		if i > 0 {
			r.neighbours[0] = oldPosition(i - 1)
		}
		for ; i < length && oldPosition(i) == none; i++ {
			r.positions = append(r.positions, i)
		}
		if i < length {
			r.neighbours[1] = oldPosition(i)
		}
		if len(r.positions) > 0 {
			runs = append(runs, r)
		}
	}
	return runs
}

// gaps joins each run of old items with the run of new items that has the same
// neighbours. After a reorder there may be no such run. Those runs are grouped by where
// they lie among the items that kept their order.
func (a alignment) gaps() []gap {
	oldRuns := runsIn(len(a.newOf), func(old int) int {
		if a.newOf[old] == none {
			return none
		}
		return old
	})
	between := make(map[[2]int]int, len(oldRuns))
	for i, r := range oldRuns {
		between[r.neighbours] = i
	}
	steadyOlds, steadyNews := a.inOrder()
	var gaps []gap
	rest, joined := make([]gap, len(steadyOlds)+1), make([]bool, len(oldRuns))
	for _, r := range runsIn(len(a.oldOf), func(now int) int { return a.oldOf[now] }) {
		i, found := between[r.neighbours]
		if !found && !slices.Contains(r.neighbours[:], none) {
			i, found = between[[2]int{r.neighbours[1], r.neighbours[0]}]
		}
		if found {
			gaps, joined[i] = append(gaps, gap{oldRuns[i].positions, r.positions}), true
		} else {
			g := &rest[sort.SearchInts(steadyNews, r.positions[0])]
			g.news = append(g.news, r.positions...)
		}
	}
	for i, r := range oldRuns {
		if g := &rest[sort.SearchInts(steadyOlds, r.positions[0])]; !joined[i] {
			g.olds = append(g.olds, r.positions...)
		}
	}
	return append(gaps, slices.DeleteFunc(rest, func(g gap) bool { return len(g.olds)+len(g.news) == 0 })...)
}

// inOrder returns the positions of a largest set of pairs that kept their order.
func (a alignment) inOrder() (olds, news []int) {
	// ends[n] is the new position at which the best chain of n+1 pairs ends.
	var ends []int
	previous := make([]int, len(a.oldOf))
	for now, old := range a.oldOf {
		if old == none {
			continue
		}
		length := sort.Search(len(ends), func(i int) bool { return a.oldOf[ends[i]] > old })
		if previous[now] = none; length > 0 {
			previous[now] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, now)
		}
		ends[length] = now
	}
	olds, news = make([]int, len(ends)), make([]int, len(ends))
	for i, end := range slices.Backward(ends) {
		if news[i] = end; i < len(ends)-1 {
			news[i] = previous[news[i+1]]
		}
		olds[i] = a.oldOf[news[i]]
	}
	return olds, news
}

// placesIn returns the number of each item's gap, counting from 1, or 0 for none.
func (a alignment) placesIn(gaps []gap) (ofOld, ofNew []int) {
	ofOld, ofNew = make([]int, len(a.newOf)), make([]int, len(a.oldOf))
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
