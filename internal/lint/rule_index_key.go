package lint

import (
	"fmt"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

var indexKey = Rule{
	ID:      "index-key",
	Summary: "for_each is keyed by a list's index",
	Help:    "A key that is made from an index is no safer than count. Deleting or inserting an item renames or replaces every later instance. " + runFix,
	check: func(m *module) (faults []fault) {
		m.forEachBlock(func(b *config.Block, forEach config.Expression) {
			list, fix := m.listOf(b), runFix
			if keyed := m.Search().KeyedByIndex(forEach); list == "" && keyed != nil && b.HasState() {
				list, fix = name(keyed), "Key it by something that names each item, as keyed_set does, and run terraform-provider-keyed migrate."
			}
			if list != "" {
				text := fmt.Sprintf("%s is keyed by positions in %s. Deleting an item renames or replaces every later instance.", b.Address, list)
				faults = append(faults, fault{at: b.Body.Attributes["for_each"].SrcRange, message: text, fix: fix, block: b.Address, list: list})
			}
		})
		return faults
	},
}
