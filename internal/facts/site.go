package facts

import (
	"slices"
	"sort"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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

// SitesIn returns the references in a range, with all of their file's syntax around them.
func (m *Module) SitesIn(r hcl.Range) []Site {
	sites := m.Sites(m.FileOf(r).Body)
	firstFrom := func(offset int) int {
		return sort.Search(len(sites), func(i int) bool { return sites[i].SrcRange.Start.Byte >= offset })
	}
	return sites[firstFrom(r.Start.Byte):firstFrom(r.End.Byte)]
}

// A refName is what a reference is to.
type refName struct {
	kind RefKind
	name string
}

func (m *Module) findReferences() map[refName][]Site {
	all := map[refName][]Site{}
	for _, file := range m.Files {
		for _, s := range m.Sites(file.Body) {
			all[refName{s.Kind, s.Name}] = append(all[refName{s.Kind, s.Name}], s)
		}
	}
	return all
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

// Loop returns the for expression whose variable the reference is to, or nil.
func (s Site) Loop() *hclsyntax.ForExpr {
	for level := 0; s.Kind == ToLoop && level < len(s.Parents); level++ {
		if scope, ok := s.Parents[level].(hclsyntax.ChildScope); ok {
			if _, binds := scope.LocalNames[s.Name]; binds {
				return s.Parents[level+1].(*hclsyntax.ForExpr)
			}
		}
	}
	return nil
}

// isInSplat reports whether the reference comes after the [*] of a splat.
func (s Site) isInSplat() bool {
	return slices.ContainsFunc(s.Parents, func(parent hclsyntax.Node) bool {
		splat, ok := parent.(*hclsyntax.SplatExpr)
		return ok && splat.Each.Range().ContainsOffset(s.SrcRange.Start.Byte)
	})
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

// IsFixedTrigger reports whether the reference is in replace_triggered_by, and names one
// instance. That argument takes no expression, so it cannot look a key up.
func (s Site) IsFixedTrigger() bool {
	argument, _ := s.Argument()
	return argument == "replace_triggered_by" && len(s.Steps) > 0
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
