package facts

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Site is a reference, together with the syntax around it.
type Site struct {
	*hclsyntax.ScopeTraversalExpr
	Ref
	// Parents has the nodes around it, the innermost first.
	Parents []hclsyntax.Node
}

// Sites returns the references in a node, in order.
func (m *Module) Sites(node hclsyntax.Node) []Site {
	if _, known := m.sites[node]; !known {
		var finder siteFinder
		_ = hclsyntax.Walk(node, &finder)
		slices.SortFunc(finder.sites, func(a, b Site) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
		m.sites[node] = finder.sites
	}
	return m.sites[node]
}

type siteFinder struct {
	stack []hclsyntax.Node
	sites []Site
}

func (f *siteFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
		s := Site{reference, RefIn(reference), slices.Clone(f.stack)}
		slices.Reverse(s.Parents)
		if root := s.Traversal.RootName(); s.Binds(root) {
			s.Ref = Ref{ToLoop, root, s.Traversal[1:]}
		}
		f.sites = append(f.sites, s)
	}
	f.stack = append(f.stack, node)
	return nil
}

func (f *siteFinder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.stack = f.stack[:len(f.stack)-1]
	return nil
}

// Names returns the names that the reference starts with, up to its first index.
func (s Site) Names() []string { return leadingNames(s.Traversal) }

// Parent returns the node that many levels out, counting from 0, or nil.
func (s Site) Parent(level int) hclsyntax.Node {
	if level < len(s.Parents) {
		return s.Parents[level]
	}
	return nil
}

// Binds reports whether a for expression or a dynamic block around the reference has a
// variable of that name.
func (s Site) Binds(name string) bool {
	for level, parent := range s.Parents {
		switch p := parent.(type) {
		case hclsyntax.ChildScope:
			if _, ok := p.LocalNames[name]; ok {
				return true
			}
		case *hclsyntax.Block:
			if IteratorOf(p) == name && !s.isOwnArgument(level, "for_each") {
				return true
			}
		}
	}
	return false
}

// IteratorOf returns the variable of a dynamic block, or "".
func IteratorOf(b *hclsyntax.Block) string {
	if b.Type != "dynamic" || len(b.Labels) != 1 {
		return ""
	}
	if iterator, ok := b.Body.Attributes["iterator"]; ok {
		return hcl.ExprAsKeyword(iterator.Expr)
	}
	return b.Labels[0]
}

// isOwnArgument reports whether the reference is in an argument of the block at a
// level, and not in a block inside that.
func (s Site) isOwnArgument(level int, name string) bool {
	attribute, ok := s.Parents[level].(*hclsyntax.Block).Body.Attributes[name]
	return ok && attribute.SrcRange.ContainsOffset(s.SrcRange.Start.Byte)
}

// Argument returns the name of the argument that the reference is in, and the block
// that has it. Either may be empty.
func (s Site) Argument() (name string, block *hclsyntax.Block) {
	for _, parent := range s.Parents {
		switch p := parent.(type) {
		case *hclsyntax.Attribute:
			name = p.Name
		case *hclsyntax.Block:
			return name, p
		}
	}
	return name, nil
}

// InCallTo reports whether the reference is inside a call to one of the functions.
func (s Site) InCallTo(functions ...string) bool {
	return slices.ContainsFunc(s.Parents, func(parent hclsyntax.Node) bool { return IsCallTo(parent, functions...) })
}

// TopLevel returns the outermost block around the reference. It is empty if there is none.
func (s Site) TopLevel() *hclsyntax.Block {
	for _, parent := range slices.Backward(s.Parents) {
		if b, ok := parent.(*hclsyntax.Block); ok {
			return b
		}
	}
	return &hclsyntax.Block{}
}

// BlockAround returns the resource, data source or module call that a reference in a
// file is in, or nil.
func (m *Module) BlockAround(s Site) *config.Block { return m.Block(config.AddressOf(s.TopLevel())) }

// Dependencies yields each block and variable that a node refers to, directly or through
// locals and other blocks. extra, if set, gives more that a block is taken to depend on.
func (m *Module) Dependencies(node hclsyntax.Node, extra func(*config.Block) []Expression) iter.Seq[*config.Block] {
	return func(yield func(*config.Block) bool) {
		seen := map[[2]string]bool{}
		for pending := []hclsyntax.Node{node}; len(pending) > 0; pending = pending[1:] {
			for _, s := range m.Sites(pending[0]) {
				name, b := [2]string{s.Traversal.RootName(), s.Name}, m.Target(s.Ref)
				if s.Kind == ToLoop || seen[name] {
					continue
				}
				switch seen[name] = true; {
				case s.Kind == ToLocal && m.Locals[s.Name] != nil:
					pending = append(pending, m.Locals[s.Name])
				case s.Kind == ToVariable && m.Variables[s.Name] != nil && !yield(m.Variables[s.Name]), b != nil && !yield(b):
					return
				case b != nil:
					if pending = append(pending, b.Body); extra != nil {
						for _, e := range extra(b) {
							pending = append(pending, e)
						}
					}
				}
			}
		}
	}
}

// DependsOn reports whether any of a node's Dependencies passes the test.
func (m *Module) DependsOn(node hclsyntax.Node, test func(*config.Block) bool) bool {
	for b := range m.Dependencies(node, nil) {
		if test(b) {
			return true
		}
	}
	return false
}

// IsDeclared reports whether a block is a variable with an argument that is true, such
// as sensitive.
func IsDeclared(b *config.Block, argument string) bool {
	if b.Type != "variable" || b.Argument(argument) == nil {
		return false
	}
	v, _ := b.Argument(argument).Value(nil)
	return v.RawEquals(cty.True)
}
