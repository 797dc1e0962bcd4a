package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// checkIdentity applies count-index and index-key.
func (m *module) checkIdentity(b *config.Block) {
	const fix = "Run terraform-provider-keyed fix, which gives it lasting keys and moves its state."
	if !b.HasState() {
		return
	}
	if list := m.Search().ListCounted(b.Argument("count")); list != nil && m.indexesByCount(b) {
		m.report(countIndex, b.Body.Attributes["count"].SrcRange,
			fmt.Sprintf("%s takes its items from %s by count.index. Deleting one renames or replaces every later instance.", b.Address, name(list)), fix)
	}
	if list := m.Search().KeyedByIndex(b.Argument("for_each")); list != nil {
		m.report(indexKey, b.Body.Attributes["for_each"].SrcRange,
			fmt.Sprintf("%s is keyed by positions in %s. Deleting an item renames or replaces every later instance.", b.Address, name(list)), fix)
	}
}

func (m *module) indexesByCount(b *config.Block) (found bool) {
	_ = hclsyntax.VisitAll(b.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		if e, ok := node.(config.Expression); ok {
			_, index, ok := config.Lookup(e)
			found = found || ok && m.Search().BuiltFrom(index, config.IsNamed("count", "index"))
		}
		return nil
	})
	return found
}
