package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const listFunctions = "chunklist compact concat csvdecode distinct flatten keys reverse slice sort split tolist values"

// IsList reports whether e is certainly a list of items. A range of numbers is
// not one, since its elements have no identity but their position.
func (s Search) IsList(e Expression) bool {
	return s.isUsedAsList(e) || s.MayBe(e, func(e Expression) bool {
		switch t := e.(type) {
		case *hclsyntax.TupleConsExpr:
			return len(t.Exprs) > 1
		case *hclsyntax.ForExpr:
			return t.KeyExpr == nil && !s.IsFixedCount(t.CollExpr)
		case *hclsyntax.SplatExpr:
			return s.IsList(t.Source)
		case *hclsyntax.FunctionCallExpr:
			return slices.Contains(strings.Fields(listFunctions), t.Name) || s.KeyedFunction(t) == "stable_keys"
		}
		names := PlainReference(e)
		if b, rest := s.BlockOf(names); b != nil && len(rest) == 0 {
			return s.Once(b.Argument("count")) && s.ListCounted(b.Argument("count")) != nil
		}
		return len(names) > 1 && names[0] == "var" && isListAt(s.VariableType(names[1]), names[2:])
	})
}

// isUsedAsList reports whether the module does something to e that only a list allows.
// That is the only clue for the result of yamldecode, or a variable with no type.
func (m *Module) isUsedAsList(e Expression) bool {
	if m.usedAsLists == nil {
		m.usedAsLists = map[string]bool{}
		for _, file := range m.Files {
			if file.Body != nil {
				Visit(file.Body, m.noteListUse)
			}
		}
	}
	return e != nil && len(m.usedAsLists) > 0 && m.usedAsLists[m.Canonical(e)] && !m.Search().IsFixedCount(e)
}

func (m *Module) noteListUse(e Expression) {
	if arguments, ok := CallTo(e, "element", "slice", "index", "distinct", "chunklist", "reverse"); ok {
		m.usedAsLists[m.Canonical(arguments[0])] = true
	}
	switch t := e.(type) {
	case *hclsyntax.SplatExpr:
		// Only a splat with an attribute after it counts. A bare [*] also turns a single
		// value into a list.
		if _, hasSteps := t.Each.(*hclsyntax.RelativeTraversalExpr); hasSteps && PlainReference(t.Source) != nil {
			if b, _ := m.BlockOf(PlainReference(t.Source)); b == nil {
				m.usedAsLists[m.Canonical(t.Source)] = true
			}
		}
	case *hclsyntax.ScopeTraversalExpr:
		if first := slices.IndexFunc(t.Traversal, isNumberStep); first > 1 && slices.Contains([]string{"var", "local"}, t.Traversal.RootName()) && len(NamesIn(t.Traversal[:first])) == first {
			m.usedAsLists[strings.Join(NamesIn(t.Traversal[:first]), ".")] = true
		}
	}
}

func isNumberStep(step hcl.Traverser) bool {
	index, ok := step.(hcl.TraverseIndex)
	return ok && index.Key.Type() == cty.Number
}

func isListAt(t cty.Type, attributes []string) bool {
	for _, name := range attributes {
		if !t.IsObjectType() || !t.HasAttribute(name) {
			return false
		}
		t = t.AttributeType(name)
	}
	return t.IsListType() || t.IsTupleType()
}

// IsFixedCount reports whether e is a number of things that are alike: range(n), or
// the instances of a count that does not come from a list.
func (s Search) IsFixedCount(e Expression) bool {
	return s.MayBe(e, func(e Expression) bool {
		if splat, ok := e.(*hclsyntax.SplatExpr); ok {
			return s.IsFixedCount(splat.Source)
		}
		if arguments, ok := CallTo(e, "range"); ok {
			return s.ListCounted(arguments[min(1, len(arguments)-1)]) == nil
		}
		b, _ := s.BlockOf(PlainReference(e))
		return b != nil && s.Once(b.Argument("count")) && s.ListCounted(b.Argument("count")) == nil
	})
}

// ListCounted returns a collection whose length goes into e, or nil.
func (s Search) ListCounted(e Expression) Expression {
	if lists := s.listsCounted(e); len(lists) > 0 {
		return lists[0]
	}
	return nil
}

// ListIndexed returns the list whose indexes are the elements of e, or nil.
func (s Search) ListIndexed(e Expression) (list Expression) {
	s.MayBe(e, func(e Expression) bool {
		if arguments, ok := CallTo(e, "range"); ok {
			list = s.ListCounted(arguments[min(1, len(arguments)-1)])
		}
		return list != nil
	})
	return list
}

// PositionIn returns the name that a for expression gives to each item's
// position in a list, and that list. The name is empty if there is none.
func (m *Module) PositionIn(loop *hclsyntax.ForExpr) (string, Expression) {
	if list := m.Search().ListIndexed(loop.CollExpr); list != nil {
		return loop.ValVar, list
	}
	if m.Search().IsList(loop.CollExpr) || m.indexesDecodedList(loop) {
		return loop.KeyVar, loop.CollExpr
	}
	return "", nil
}

// indexesDecodedList reports whether a for expression goes through a decoded file and
// treats its key variable as an index, by naming it like one or by doing arithmetic with
// it.
func (m *Module) indexesDecodedList(loop *hclsyntax.ForExpr) bool {
	isDecoded := m.Search().MayBe(loop.CollExpr, func(e Expression) bool {
		if part, ok := e.(*hclsyntax.RelativeTraversalExpr); ok {
			e = part.Source
		}
		_, ok := CallTo(e, "yamldecode", "jsondecode")
		return ok
	})
	if names := PlainReference(loop.CollExpr); len(names) > 2 && names[0] == "local" {
		_, isDecoded = CallTo(m.Locals[names[1]], "yamldecode", "jsondecode")
	}
	return isDecoded && (slices.Contains([]string{"i", "idx", "index"}, loop.KeyVar) || slices.ContainsFunc(Sites(loop), func(s Site) bool {
		operation, ok := s.Parent(0).(*hclsyntax.BinaryOpExpr)
		return ok && operation.Op.Type == cty.Number && s.Traversal.RootName() == loop.KeyVar
	}))
}

// IsNamed returns a test for the plain reference with these names.
func IsNamed(names ...string) func(Expression) bool {
	return func(e Expression) bool { return slices.Equal(PlainReference(e), names) }
}
