package ledger

import (
	"fmt"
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

// checkPools reports each pool whose edit gives an item another entry, where count, which
// picks by position and not by key, would have left the item as it was.
func (c Count) checkPools(next Count, oldOf []int, problems *message.Problems) {
	for _, name := range sortedKeys(next.Pools) {
		before, after := entries(itemsOf(c.Pools[name])), entries(itemsOf(next.Pools[name]))
		for position, old := range oldOf {
			if len(before) == 0 || len(after) == 0 || old != position {
				continue
			}
			key, _ := strconv.Atoi(c.Keys[old]) // Validate has checked it.
			if before.at(position).equals(after.at(position)) &&
				after.at(key).isKnown() && !before.at(key).equals(after.at(key)) {
				problems.Add(fmt.Sprintf(
					"This edit of %s gives the item at position %d another entry. It picks by its key, which is %q, "+
						"and not by its position.", message.Visible(name), position, c.Keys[old]),
					"Edit that list so that the entries in use stay where they are, or accept that such items may be replaced.")
				break
			}
		}
	}
}
