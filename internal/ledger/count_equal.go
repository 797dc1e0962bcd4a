package ledger

import "slices"

// pairEqual pairs the items that did not change. If an item now has more or fewer
// copies, its neighbours show which copies stayed. It reports whether items were only
// added, or only removed. After any other edit, a copy that is where a copy was stays put.
func (m matching) pairEqual() (onlyResized bool) {
	onlyResized = isSubsequence(m.olds, m.news) || isSubsequence(m.news, m.olds)
	for i := range min(len(m.olds), len(m.news)) {
		if !onlyResized && m.olds[i].equals(m.news[i]) {
			m.pair(i, i)
		}
	}
	copies := map[string]*gap{}
	var groups []*gap
	for old, it := range m.olds {
		if m.newOf[old] != none {
			continue
		}
		if copies[it.whole] == nil {
			copies[it.whole] = &gap{}
			groups = append(groups, copies[it.whole])
		}
		copies[it.whole].olds = append(copies[it.whole].olds, old)
	}
	for now, it := range m.news {
		if g := copies[it.whole]; g != nil && it.isKnown() && m.oldOf[now] == none {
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
	return onlyResized
}

// selectPaired returns the positions that are paired, or with paired false, those that
// are not.
func selectPaired(positions, counterparts []int, paired bool) []int {
	return slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return (counterparts[i] != none) != paired })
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
	if len(g.olds) == len(g.news) {
		for i := range g.olds {
			pairs(i, i)
		}
	}
}

// isSubsequence reports whether the longer list is the shorter with items put in.
func isSubsequence(shorter, longer []item) bool {
	for _, it := range longer {
		if len(shorter) > 0 && it.equals(shorter[0]) {
			shorter = shorter[1:]
		}
	}
	return len(shorter) == 0
}
