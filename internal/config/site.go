package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Site is a reference, together with the syntax around it.
type Site struct {
	*hclsyntax.ScopeTraversalExpr
	// Parents has the nodes around it, the innermost first.
	Parents []hclsyntax.Node
}

// Sites returns the references in a node, in order.
func Sites(node hclsyntax.Node) []Site {
	var finder siteFinder
	_ = hclsyntax.Walk(node, &finder)
	slices.SortFunc(finder.sites, func(a, b Site) int { return cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte) })
	return finder.sites
}

type siteFinder struct {
	stack []hclsyntax.Node
	sites []Site
}

func (f *siteFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
		parents := slices.Clone(f.stack)
		slices.Reverse(parents)
		f.sites = append(f.sites, Site{reference, parents})
	}
	f.stack = append(f.stack, node)
	return nil
}

func (f *siteFinder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.stack = f.stack[:len(f.stack)-1]
	return nil
}

// Names returns the names that the reference starts with, up to its first index.
func (s Site) Names() []string {
	end := slices.IndexFunc(s.Traversal, func(step hcl.Traverser) bool { _, ok := step.(hcl.TraverseIndex); return ok })
	if end < 0 {
		end = len(s.Traversal)
	}
	return NamesIn(s.Traversal[:end])
}

// Is reports whether the reference is to exactly these names.
func (s Site) Is(names ...string) bool {
	return slices.Equal(PlainReference(s.ScopeTraversalExpr), names) && !s.IsBound()
}

// Parent returns the node that many levels out, counting from 0, or nil.
func (s Site) Parent(level int) hclsyntax.Node {
	if level < len(s.Parents) {
		return s.Parents[level]
	}
	return nil
}

// IsBound reports whether the reference is to the variable of a for expression or
// a dynamic block around it.
func (s Site) IsBound() bool { return s.Binds(s.Traversal.RootName()) }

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
	return slices.ContainsFunc(s.Parents, func(parent hclsyntax.Node) bool {
		call, ok := parent.(*hclsyntax.FunctionCallExpr)
		return ok && slices.Contains(functions, call.Name)
	})
}

// Target returns the block that a reference is to, or nil, and the steps that
// follow its name.
func (m *Module) Target(s Site) (*Block, hcl.Traversal) {
	names := s.Names()
	b, rest := m.BlockOf(names)
	if b == nil || s.IsBound() {
		return nil, nil
	}
	return b, s.Traversal[len(names)-len(rest):]
}

// DependsOn reports whether a node refers, directly or through locals and other blocks,
// to a block or variable that passes the test. extra, if set, returns further
// expressions that a block is taken to depend on.
func (m *Module) DependsOn(node hclsyntax.Node, test func(*Block) bool, extra func(*Block) []Expression) bool {
	seen := map[hclsyntax.Node]bool{}
	for pending := []hclsyntax.Node{node}; len(pending) > 0; {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[next] {
			continue
		}
		seen[next] = true
		for _, names := range m.namesIn(next) {
			b, _ := m.BlockOf(names)
			switch {
			case len(names) < 2:
			case names[0] == "local" && m.Locals[names[1]] != nil:
				pending = append(pending, m.Locals[names[1]])
			case names[0] == "var" && m.Variables[names[1]] != nil && test(m.Variables[names[1]]), b != nil && test(b):
				return true
			case b != nil:
				pending = append(pending, b.Body)
				if extra != nil {
					for _, e := range extra(b) {
						pending = append(pending, e)
					}
				}
			}
		}
	}
	return false
}

// namesIn returns the names in each of a node's references, except those to its own loop
// variables.
func (m *Module) namesIn(node hclsyntax.Node) [][]string {
	all, known := m.references[node]
	if !known {
		for _, site := range Sites(node) {
			if !site.IsBound() {
				all = append(all, site.Names())
			}
		}
		m.references[node] = all
	}
	return all
}
