package match

import "slices"

// findLabels pairs instances by a label, such as "web-2", that used to follow position
// and now holds the key. Alone, that proves nothing: with the IDs 1, 2, 4 and 5, the old
// fourth item had the label that the third one now gets. So another value must agree
// too, or the numbering must rule out such a mix-up.
func findLabels(c *collection) []claim {
	t, labelled := c.table(), c.pairByKey(true)
	unequal := filter(labelled, func(p claim) bool { return len(t.edits(p.old, p.new)) > 0 })
	refuted := slices.ContainsFunc(unequal, func(p claim) bool {
		return uniqueValueGoesElsewhere(p) != "" || looksLikeAnother(p) != "" ||
			slices.ContainsFunc(t.edits(p.old, p.new), func(f feature) bool { return f.rank() >= ownerRank })
	})
	allOlds, allNews, gap := len(labelled) == len(c.olds), len(labelled) == len(c.news), firstGap(c.news)
	return filter(labelled, func(p claim) bool {
		equal := len(t.edits(p.old, p.new)) == 0
		// With name = each.key, the label is the object's whole name.
		isKey := !isDigits(p.new.key.Text()) &&
			slices.ContainsFunc(t.rows[p.new], func(f feature) bool { return f.value == p.new.key.Text() })
		_, number, _ := splitKey(p.new.key.Text())
		switch {
		case c.shareOwnValue(p.old, p.new, textRank) && (equal || isKey && !refuted):
			return true
		case refuted:
			return false
		case allOlds && allNews:
			// Two instances that differ may have exchanged labels. One that differs was
			// only edited.
			return equal || len(unequal) == 1
		default:
			return isKey && equal && (allOlds || allNews || number < gap)
		}
	})
}

// shareOwnValue reports whether two instances, and no others, have some value
// that does not follow position.
func (c *collection) shareOwnValue(old, in *instance, least rank) bool {
	return len(c.olds) > 1 && slices.ContainsFunc(c.table().rows[in], func(f feature) bool {
		holder, _ := c.table().soleHolders(f)
		return holder == old && !f.attribute.followsPosition && f.rank() >= least
	})
}

// firstGap returns the lowest number from 1 that is in none of the keys.
func firstGap(instances []*instance) int64 {
	used := map[int64]bool{}
	for _, in := range instances {
		_, number, _ := splitKey(in.key.Text())
		used[number] = true
	}
	gap := int64(1)
	for used[gap] {
		gap++
	}
	return gap
}
