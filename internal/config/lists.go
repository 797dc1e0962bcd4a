package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const listFunctions = "chunklist compact concat csvdecode distinct flatten keys reverse slice sort split tolist values"

// IsList reports whether e is certainly a list of items. A range of numbers is
// not one, since its elements have no identity but their position.
func (s Search) IsList(e Expression) bool {
	return s.MayBe(e, func(e Expression) bool {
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
	if m.Search().IsList(loop.CollExpr) {
		return loop.KeyVar, loop.CollExpr
	}
	return "", nil
}

// IsNamed returns a test for the plain reference with these names.
func IsNamed(names ...string) func(Expression) bool {
	return func(e Expression) bool { return slices.Equal(PlainReference(e), names) }
}
