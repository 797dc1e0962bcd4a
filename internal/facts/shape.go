package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Shape is the kind of collection that a value is.
type Shape int

// The shapes. A value that may have several has the last of them.
const (
	UnknownShape Shape = iota
	// Alike is a list whose elements have no identity but their position: a range of
	// numbers, the instances of a fixed count, or a literal with at most one element.
	Alike
	Set
	Map
	List
)

var listFunctions = strings.Fields(
	"chunklist compact concat csvdecode distinct flatten keys reverse slice sort split tolist values")

// ShapeOf returns the shape of a value. A declared type decides. Failing that, so does
// what the module does to the value, which is the only clue for the result of yamldecode.
func (m *Module) ShapeOf(e Expression) Shape { return m.Search().shapeOf(e) }

func (s Search) shapeOf(e Expression) (shape Shape) {
	s.MayBe(e, func(e Expression) bool {
		shape = max(shape, s.ownShape(e))
		return shape == List
	})
	if shape <= Alike && e != nil && s.usedAsLists()[s.Canonical(e)] && !s.isFixed(e) {
		return List
	}
	return shape
}

func (s Search) ownShape(e Expression) Shape {
	listUnless := func(alike bool) Shape {
		if alike {
			return Alike
		}
		return List
	}
	switch t := e.(type) {
	case *hclsyntax.TupleConsExpr:
		return listUnless(len(t.Exprs) < 2)
	case *hclsyntax.ForExpr:
		if t.KeyExpr == nil {
			return listUnless(s.IsFixedCount(t.CollExpr))
		}
	case *hclsyntax.SplatExpr:
		return listUnless(s.shapeOf(t.Source) != List)
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(listFunctions, t.Name) || s.KeyedFunction(t) == "stable_keys" {
			return List
		}
	}
	switch b, t := s.BlockIn(e), s.typeOf(RefIn(e)); {
	case b != nil && s.Once(b.Argument("count")):
		return listUnless(s.ListCounted(b.Argument("count")) == nil)
	case t.IsListType() || t.IsTupleType():
		return List
	case t.IsMapType() || b != nil && b.Argument("for_each") != nil:
		return Map
	case t.IsSetType():
		return Set
	}
	return UnknownShape
}

// typeOf returns the type of a variable, or of an attribute of one.
func (m *Module) typeOf(r Ref) cty.Type {
	attributes, isPlain := r.Attributes()
	if r.Kind != ToVariable || !isPlain {
		return cty.DynamicPseudoType
	}
	t := m.VariableType(r.Name)
	for _, name := range attributes {
		if !t.IsObjectType() || !t.HasAttribute(name) {
			return cty.DynamicPseudoType
		}
		t = t.AttributeType(name)
	}
	return t
}

// findUsedAsLists finds the values that the module treats as only a list allows.
func (m *Module) findUsedAsLists() map[string]bool {
	used := map[string]bool{}
	m.VisitAll(func(e Expression) {
		if arguments, ok := config.CallTo(e, "element", "slice", "index", "distinct", "chunklist", "reverse"); ok {
			used[m.Canonical(arguments[0])] = true
		}
		// A bare [*] does not count, since it also turns a single value into a list.
		if splat, ok := e.(*hclsyntax.SplatExpr); ok && PlainNames(splat.Source) != nil {
			if _, hasSteps := splat.Each.(*hclsyntax.RelativeTraversalExpr); hasSteps && m.Target(RefIn(splat.Source)) == nil {
				used[m.Canonical(splat.Source)] = true
			}
		}
		if r := RefIn(e); r.Kind == ToVariable || r.Kind == ToLocal {
			steps := e.(*hclsyntax.ScopeTraversalExpr).Traversal
			if names := leadingNames(steps); len(names) < len(steps) {
				name := strings.Join(names, ".")
				used[name] = used[name] || steps[len(names)].(hcl.TraverseIndex).Key.Type() == cty.Number
			}
		}
	})
	return used
}

// IsFixedCount reports whether e is a number of things that are alike: range(n), or
// the instances of a count that does not come from a list.
func (s Search) IsFixedCount(e Expression) bool {
	return s.MayBe(e, func(e Expression) bool {
		if splat, ok := e.(*hclsyntax.SplatExpr); ok {
			return s.IsFixedCount(splat.Source)
		}
		if arguments, ok := config.CallTo(e, "range"); ok {
			return s.ListCounted(limitOfRange(arguments)) == nil
		}
		b := s.Target(RefIn(e))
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
		if arguments, ok := config.CallTo(e, "range"); ok {
			list = s.ListCounted(limitOfRange(arguments))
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
	if shape := m.ShapeOf(loop.CollExpr); shape == List || shape == UnknownShape && m.indexesDecodedList(loop) {
		return loop.KeyVar, loop.CollExpr
	}
	return "", nil
}

// indexesDecodedList reports whether a for expression goes through a decoded file and
// treats its key variable as an index, by naming it like one or by doing arithmetic with
// it.
func (m *Module) indexesDecodedList(loop *hclsyntax.ForExpr) bool {
	whole := loop.CollExpr
	if r := RefIn(whole); r.Kind == ToLocal {
		whole = m.Locals[r.Name]
	}
	return m.Search().MayBe(whole, func(e Expression) bool {
		if part, ok := e.(*hclsyntax.RelativeTraversalExpr); ok {
			e = part.Source
		}
		return IsCallTo(e, "yamldecode", "jsondecode")
	}) && slices.ContainsFunc(m.Sites(loop), func(s Site) bool {
		operation, ok := s.Parent(0).(*hclsyntax.BinaryOpExpr)
		isNumber := ok && operation.Op.Type == cty.Number || slices.Contains([]string{"i", "idx", "index"}, s.Name)
		return s.Kind == ToLoop && s.Name == loop.KeyVar && isNumber
	})
}
