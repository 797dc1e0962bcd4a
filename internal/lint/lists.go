package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const listFunctions = "chunklist compact concat csvdecode distinct flatten keys reverse slice sort split tolist values"

// isList reports whether e is certainly a list of items. A range of numbers is
// not one, since its elements have no identity but their position.
func (s search) isList(e expression) bool {
	return s.mayBe(e, func(e expression) bool {
		switch t := e.(type) {
		case *hclsyntax.TupleConsExpr:
			return len(t.Exprs) > 1
		case *hclsyntax.ForExpr:
			return t.KeyExpr == nil && !s.isFleet(t.CollExpr)
		case *hclsyntax.SplatExpr:
			return s.isList(t.Source)
		case *hclsyntax.FunctionCallExpr:
			return slices.Contains(strings.Fields(listFunctions), t.Name) || s.keyedFunction(t) == "stable_keys"
		}
		names := plainReference(e)
		if b, rest := s.blockOf(names); b != nil && len(rest) == 0 {
			return s.once(b.argument("count")) && s.listCounted(b.argument("count")) != nil
		}
		return len(names) > 1 && names[0] == "var" && isListAt(s.variables[names[1]], names[2:])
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

// isFleet reports whether e is a number of things that are alike: range(n), or
// the instances of a count that does not come from a list.
func (s search) isFleet(e expression) bool {
	return s.mayBe(e, func(e expression) bool {
		if splat, ok := e.(*hclsyntax.SplatExpr); ok {
			return s.isFleet(splat.Source)
		}
		if arguments, ok := call(e, "range"); ok {
			return s.listCounted(arguments[min(1, len(arguments)-1)]) == nil
		}
		b, _ := s.blockOf(plainReference(e))
		return b != nil && s.once(b.argument("count")) && s.listCounted(b.argument("count")) == nil
	})
}

// listCounted returns the collection whose length e is, or nil. A length in a
// condition does not count: that is an on/off switch.
func (s search) listCounted(e expression) (list expression) {
	s.mayBe(e, func(e expression) bool {
		var operands []expression
		if arguments, ok := call(e, "length"); ok && !s.isFleet(arguments[0]) {
			list = arguments[0]
		} else if arguments, ok := call(e, "max", "try"); ok {
			operands = arguments
		} else if product, ok := e.(*hclsyntax.BinaryOpExpr); ok && product.Op == hclsyntax.OpMultiply {
			operands = []expression{product.LHS, product.RHS}
		}
		for _, operand := range operands {
			list = cmp.Or(list, s.listCounted(operand))
		}
		return list != nil
	})
	return list
}

// listIndexed returns the list whose indexes are the elements of e, or nil.
func (s search) listIndexed(e expression) (list expression) {
	s.mayBe(e, func(e expression) bool {
		if arguments, ok := call(e, "range"); ok {
			list = s.listCounted(arguments[min(1, len(arguments)-1)])
		}
		return list != nil
	})
	return list
}

// positionIn returns the name that a for expression gives to each item's
// position in a list, and that list. The name is empty if there is none.
func (m *module) positionIn(loop *hclsyntax.ForExpr) (string, expression) {
	if list := m.search().listIndexed(loop.CollExpr); list != nil {
		return loop.ValVar, list
	}
	if m.search().isList(loop.CollExpr) {
		return loop.KeyVar, loop.CollExpr
	}
	return "", nil
}

func isNamed(names ...string) func(expression) bool {
	return func(e expression) bool { return slices.Equal(plainReference(e), names) }
}
