package lint

import "fmt"

const runFix = "Run terraform-provider-keyed fix, which gives the blocks lasting keys and moves their state."

var countIndex = Rule{
	ID:      "count-index",
	Summary: "count runs over a list, so an item's position is its identity",
	Help: "Under count, an instance is known by its index. " +
		"Deleting or inserting an item renames or replaces every later instance. " + runFix,
	check: func(m *module) (faults []fault) {
		for _, f := range m.Families() {
			for _, member := range f.Members {
				if list := m.listOf(member.Block); member.HasCount() {
					text := fmt.Sprintf("%s has an instance for each position in %s. "+
						"Deleting an item renames or replaces every later one.", member.Address, list)
					faults = append(faults, fault{
						at: member.Repeat.SrcRange, message: text, fix: runFix, block: member.Address, list: list,
					})
				}
			}
		}
		return faults
	},
}
