package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// checkIdentity applies count-index and index-key.
func (m *module) checkIdentity(b *block) {
	const fix = `Put provider::keyed::keyed_set(list, "name") in a local, use that in for_each, and run migrate.`
	if !b.hasState() {
		return
	}
	if list := m.search().listCounted(b.argument("count")); list != nil && m.indexesByCount(b) {
		m.report(countIndex, b.Body.Attributes["count"].SrcRange,
			fmt.Sprintf("%s takes its items from %s by count.index. Deleting one renames or replaces every later instance.", b.address, m.name(list)), fix)
	}
	if list := m.search().keyedByIndex(b.argument("for_each")); list != nil {
		m.report(indexKey, b.Body.Attributes["for_each"].SrcRange,
			fmt.Sprintf("%s is keyed by positions in %s. Deleting an item renames or replaces every later instance.", b.address, m.name(list)), fix)
	}
}

func (m *module) indexesByCount(b *block) (found bool) {
	_ = hclsyntax.VisitAll(b.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		if e, ok := node.(expression); ok {
			_, index, ok := lookup(e)
			found = found || ok && m.search().builtFrom(index, isNamed("count", "index"))
		}
		return nil
	})
	return found
}

// keyedByIndex returns the list whose positions go into the keys of e, or nil.
func (s search) keyedByIndex(e expression) (list expression) {
	s.anyKey(e, func(key expression, loop *hclsyntax.ForExpr) bool {
		if loop == nil {
			list = s.module.search().listIndexed(key)
		} else if position, over := s.positionIn(loop); position != "" && s.module.search().builtFrom(key, isNamed(position)) {
			list = over
		}
		return list != nil
	})
	return list
}
