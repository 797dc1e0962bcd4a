package lint

import (
	"fmt"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

var indexKey = Rule{
	ID:      "index-key",
	Summary: "for_each is keyed by a list's index",
	Help: "A key that is made from an index is no safer than count. " +
		"Deleting or inserting an item renames or replaces every later instance. " + runFix,
	check: func(m *module) (faults []fault) {
		m.forEachBlock(func(b *config.Block, _ config.Expression) {
			list, fix := m.listOf(b), runFix
			if member := m.MemberFor(b); list == "" && member != nil {
				list = name(member.Family.StandsFor)
				fix = "Take the index out of the key, even as a default, and key it by something that names each item. " +
					"Then run terraform-provider-keyed migrate."
			}
			if list != "" {
				text := fmt.Sprintf("%s is keyed by positions in %s. Deleting an item renames or replaces every later instance.",
					b.Address, list)
				faults = append(faults, fault{
					at: b.Body.Attributes["for_each"].SrcRange, message: text, fix: fix, block: b.Address, list: list,
				})
			}
		})
		return faults
	},
}
