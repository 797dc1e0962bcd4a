package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// checkUnknownKeys applies unknown-key.
func (m *module) checkUnknownKeys(b *block) {
	m.search().anyKey(b.argument("for_each"), func(key expression, loop *hclsyntax.ForExpr) bool {
		return m.search().builtFrom(key, func(e expression) bool {
			at := b.Body.Attributes["for_each"].SrcRange
			if c, ok := e.(*hclsyntax.FunctionCallExpr); ok && (c.Name == "uuid" || c.Name == "timestamp" || c.Name == "plantimestamp") {
				m.report(unknownKey, at, fmt.Sprintf("The keys of %s come from %s(), which is different in every run.", b.address, c.Name),
					"Build each key from something in the configuration that names the item.")
				return true
			}
			if owner := m.ownerOfID(e, loop); owner != nil {
				m.report(unknownKey, at, fmt.Sprintf("The keys of %s come from the IDs of %s, which are unknown until it is created.", b.address, owner.address),
					"Key by a name in the configuration and keep the ID in the value, or pass the IDs through keyed_handles.")
				return true
			}
			return false
		})
	})
}

// ownerOfID returns the resource whose ID or ARN e is, or nil.
func (m *module) ownerOfID(e expression, loop *hclsyntax.ForExpr) (owner *block) {
	var attributes []string
	names, _ := reference(e)
	overLoop := loop != nil && len(names) > 0 && names[0] == loop.ValVar
	switch splat, isSplat := e.(*hclsyntax.SplatExpr); {
	case isSplat:
		if each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr); ok {
			owner, attributes = m.instancesOf(splat.Source), namesIn(each.Traversal)
		}
	case overLoop && len(names) == 1:
		m.search().anyElement(loop.CollExpr, func(element expression, inner *hclsyntax.ForExpr) bool {
			if inner == nil {
				m.search().builtFrom(element, func(e expression) bool { owner = m.ownerOfID(e, nil); return owner != nil })
			}
			return owner != nil
		})
		return owner
	case overLoop:
		owner, attributes = m.instancesOf(loop.CollExpr), names[1:]
	default:
		owner, attributes = m.blockOf(names)
	}
	if owner == nil || owner.Type != "resource" || len(attributes) != 1 || attributes[0] != "id" && attributes[0] != "arn" {
		return nil
	}
	return owner
}

// instancesOf returns the block whose instances e is a collection of, or nil.
func (m *module) instancesOf(e expression) (owner *block) {
	m.search().mayBe(e, func(e expression) bool {
		if arguments, ok := call(e, "values"); ok {
			e = arguments[0]
		}
		if b, rest := m.blockOf(plainReference(e)); len(rest) == 0 {
			owner = b
		}
		return owner != nil
	})
	return owner
}
