package ledger

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// entries is a list that is read as element reads it: past its end, it starts over.
type entries []item

func (e entries) at(index int) item { return e[index%len(e)] }

// checkParallel reports each parallel list whose entries stayed where they were while an
// item moved, so that the item would get another's entry.
func (c Count) checkParallel(next Count, oldOf []int, problems *message.Problems) {
	for _, name := range sortedKeys(next.Parallel) {
		before, after := entries(itemsOf(c.Parallel[name])), entries(itemsOf(next.Parallel[name]))
		for now, old := range oldOf {
			if len(before) == 0 || len(after) == 0 || old == none {
				continue
			}
			if entry := after.at(now); entry.equals(before.at(now)) && !entry.equals(before.at(old)) {
				problems.Add(fmt.Sprintf("%s was not edited with the other lists: the item at position %d is now at %d, "+
					"and would get the entry that is still there in place of its own.", message.Visible(name), old, now),
					"Make the same change to that list.")
				break
			}
		}
	}
}

// checkPools reports each pool whose edit takes an item from an entry that is still there.
// count does that too, by position, so it is no doubt while the item's key is its position.
func (c Count) checkPools(next Count, oldOf []int, problems *message.Problems) {
	for _, name := range sortedKeys(next.Pools) {
		before, after := entries(itemsOf(c.Pools[name])), entries(itemsOf(next.Pools[name]))
		if len(before) == 0 || len(after) == 0 || slices.ContainsFunc(after, func(entry item) bool { return !entry.isKnown() }) {
			continue
		}
		remaining := set[string]{}
		for _, entry := range after {
			remaining[entry.whole] = true
		}
		for now, old := range oldOf {
			if old == none {
				continue
			}
			number, _ := strconv.Atoi(c.Keys[old]) // Validate has checked it.
			if own := before.at(number); (number != old || old != now) && remaining[own.whole] && !own.equals(after.at(number)) {
				problems.Add(fmt.Sprintf("After this edit, the item at position %d, which has the key %q, would get another entry of %s, "+
					"although its own is still there. An item picks from a pool by its key, and not by its position.", now, c.Keys[old], message.Visible(name)),
					"Undo the edit to that list, or accept that such items may be replaced.")
				break
			}
		}
	}
}
