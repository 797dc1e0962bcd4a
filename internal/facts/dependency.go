package facts

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// directDependencies returns the blocks and variables that a node refers to, itself or
// through locals.
func (m *Module) directDependencies(node hclsyntax.Node) []*config.Block {
	return slices.Collect(m.dependencies(node, false))
}

func (m *Module) dependencies(node hclsyntax.Node, throughBlocks bool) iter.Seq[*config.Block] {
	return func(yield func(*config.Block) bool) {
		seen := map[refName]bool{}
		for pending := []hclsyntax.Node{node}; len(pending) > 0; pending = pending[1:] {
			for _, s := range m.Sites(pending[0]) {
				name, b := refName{s.Kind, s.Name}, m.Target(s.Ref)
				if seen[name] {
					continue
				}
				switch seen[name] = true; {
				case s.Kind == ToLocal && m.Locals[s.Name] != nil:
					pending = append(pending, m.Locals[s.Name])
				case s.Kind == ToVariable && m.Variables[s.Name] != nil && !yield(m.Variables[s.Name]), b != nil && !yield(b):
					return
				case b != nil && throughBlocks:
					pending = append(pending, b.Body)
				}
			}
		}
	}
}

// DependsOn reports whether a node refers to a block or variable that passes the test,
// directly or through locals and other blocks.
func (m *Module) DependsOn(node hclsyntax.Node, test func(*config.Block) bool) bool {
	for b := range m.dependencies(node, true) {
		if test(b) {
			return true
		}
	}
	return false
}

// isDeclared reports whether a variable or output, which may be nil, has an argument that
// is true, such as sensitive.
func isDeclared(b *config.Block, argument string) bool {
	if b == nil || b.Argument(argument) == nil {
		return false
	}
	v, _ := b.Argument(argument).Value(nil)
	return v.RawEquals(cty.True)
}
