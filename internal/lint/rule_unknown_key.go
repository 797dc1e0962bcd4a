package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// checkUnknownKeys applies unknown-key.
func (m *module) checkUnknownKeys(b *config.Block) {
	m.Search().AnyKey(b.Argument("for_each"), func(key config.Expression, loop *hclsyntax.ForExpr) bool {
		return m.Search().BuiltFrom(key, func(e config.Expression) bool {
			at := b.Body.Attributes["for_each"].SrcRange
			if c, ok := e.(*hclsyntax.FunctionCallExpr); ok && (c.Name == "uuid" || c.Name == "timestamp" || c.Name == "plantimestamp") {
				m.report(unknownKey, at, fmt.Sprintf("The keys of %s come from %s(), which is different in every run.", b.Address, c.Name),
					"Build each key from something in the configuration that names the item.")
				return true
			}
			if owner := m.ownerOfID(e, loop); owner != nil {
				m.report(unknownKey, at, fmt.Sprintf("The keys of %s come from the IDs of %s, which are unknown until it is created.", b.Address, owner.Address),
					"Key by a name in the configuration and keep the ID in the value, or pass the IDs through keyed_handles.")
				return true
			}
			return false
		})
	})
}

// ownerOfID returns the resource whose ID or ARN e is, or nil.
func (m *module) ownerOfID(e config.Expression, loop *hclsyntax.ForExpr) (owner *config.Block) {
	var attributes []string
	names, _ := config.Reference(e)
	overLoop := loop != nil && len(names) > 0 && names[0] == loop.ValVar
	switch splat, isSplat := e.(*hclsyntax.SplatExpr); {
	case isSplat:
		if each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr); ok {
			owner, attributes = m.instancesOf(splat.Source), config.NamesIn(each.Traversal)
		}
	case overLoop && len(names) == 1:
		m.Search().AnyElement(loop.CollExpr, func(element config.Expression, inner *hclsyntax.ForExpr) bool {
			if inner == nil {
				m.Search().BuiltFrom(element, func(e config.Expression) bool { owner = m.ownerOfID(e, nil); return owner != nil })
			}
			return owner != nil
		})
		return owner
	case overLoop:
		owner, attributes = m.instancesOf(loop.CollExpr), names[1:]
	default:
		owner, attributes = m.BlockOf(names)
	}
	if owner == nil || owner.Type != "resource" || len(attributes) != 1 || attributes[0] != "id" && attributes[0] != "arn" {
		return nil
	}
	return owner
}

// instancesOf returns the block whose instances e is a collection of, or nil.
func (m *module) instancesOf(e config.Expression) (owner *config.Block) {
	m.Search().MayBe(e, func(e config.Expression) bool {
		if arguments, ok := config.CallTo(e, "values"); ok {
			e = arguments[0]
		}
		if b, rest := m.BlockOf(config.PlainReference(e)); len(rest) == 0 {
			owner = b
		}
		return owner != nil
	})
	return owner
}
