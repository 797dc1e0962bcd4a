package lint

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

var guardBypass = Rule{
	ID:      "guard-bypass",
	Summary: "for_each has a guard's keys, but does not go through the guard",
	Help: "A plan with -target skips a guard that the target does not depend on, " +
		"and can then destroy what it protects. Use the guard's checked in for_each.",
	check: func(m *module) (faults []fault) {
		for _, guard := range m.Blocks {
			if !strings.HasPrefix(guard.Address, "keyed_guard.") || guard.Argument("keys") == nil {
				continue
			}
			guarded := m.KeysIn(guard.Argument("keys"))
			m.forEachBlock(func(b *config.Block, _ config.Expression) {
				is := func(wanted *config.Block) func(*config.Block) bool {
					return func(other *config.Block) bool { return other == wanted }
				}
				if b.HasState() && b != guard && m.KeySource(b) == guarded &&
					!m.DependsOn(b.Body, is(guard)) && !m.DependsOn(guard.Body, is(b)) {
					faults = append(faults, fault{
						at: b.Body.Attributes["for_each"].SrcRange, block: b.Address, code: guard.Address,
						message: fmt.Sprintf("%s has the keys that %s watches, but does not depend on it, "+
							"so -target gets past the guard.", b.Address, guard.Address),
						fix: "Use the guard's checked in for_each, and look each item up by each.key.",
					})
				}
			})
		}
		return faults
	},
}
