package facts

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A repetition is a count or for_each, split into a size and the conditions that switch
// the block on.
type repetition struct {
	size Expression
	// Conditions must all hold for the block to have instances. They are normalised, so
	// that equal conditions have equal text.
	Conditions []string
	// SizeName is the local that holds the size, if one does.
	SizeName string
	// Leader is set if the block repeats over another block's instances.
	Leader *config.Block
	// IndexKeyed is set for a for_each.
	IndexKeyed *IndexKeyed
}

// IndexKeyed is a for_each that has an entry for each position in a list.
type IndexKeyed struct {
	List Expression
	// HoldsItems is set if each.value is the list's item, unchanged. IsSet is set if
	// for_each is a set, so that each.value is the key.
	HoldsItems, IsSet bool
}

// Switch splits an on/off conditional, such as "c ? x : 0" or "c ? x : {}", into c and
// x. negated is set if x is the false result.
func Switch(e Expression) (condition, whenOn Expression, negated, ok bool) {
	conditional, ok := Unwrap(e).(*hclsyntax.ConditionalExpr)
	isOff := func(result Expression) bool { return isNumber(result, 0) || isEmptyCollection(result) }
	switch {
	case ok && isOff(conditional.FalseResult):
		return conditional.Condition, conditional.TrueResult, false, true
	case ok && isOff(conditional.TrueResult):
		return conditional.Condition, conditional.FalseResult, true, true
	}
	return nil, nil, false, false
}

func (s Search) repetitionOf(b *config.Block) (repetition, bool) {
	if count := b.Argument("count"); s.Once(count) {
		return s.splitRepetition(count), true
	}
	if forEach := b.Argument("for_each"); s.Once(forEach) {
		r := s.splitRepetition(forEach)
		if r.Leader == nil {
			r.IndexKeyed = s.indexKeyed(r.size)
		}
		return r, r.IndexKeyed != nil
	}
	return repetition{}, false
}

func (s Search) splitRepetition(e Expression) repetition {
	e = Unwrap(e)
	on := func(r repetition, conditions ...string) repetition {
		// In "length(L) > 0 ? length(L) : 0" the condition changes nothing.
		size := s.Bare(r.size)
		r.Conditions = append(r.Conditions,
			slices.DeleteFunc(conditions, func(c string) bool { return c == size+">0" || c == size+"!=0" })...)
		return r
	}
	if condition, whenOn, negated, ok := Switch(e); ok {
		return on(s.splitRepetition(whenOn), s.conjuncts(condition, negated)...)
	}
	if definition := s.localIn(e); s.Once(definition) {
		r := s.splitRepetition(definition)
		r.SizeName = cmp.Or(r.SizeName, RefIn(e).Name)
		return r
	}
	if product, ok := e.(*hclsyntax.BinaryOpExpr); ok && product.Op == hclsyntax.OpMultiply {
		for _, factors := range [][2]Expression{{product.RHS, product.LHS}, {product.LHS, product.RHS}} {
			if toggle := s.toggleIn(factors[0]); toggle != nil {
				return on(s.splitRepetition(factors[1]), toggle.Conditions...)
			}
		}
	}
	if arguments, ok := config.CallTo(e, "try"); ok && len(arguments) == 2 && isNumber(arguments[1], 0) {
		return on(s.splitRepetition(arguments[0]), "can "+s.Bare(arguments[0]))
	}
	if arguments, ok := config.CallTo(e, "nonsensitive"); ok {
		return s.splitRepetition(arguments[0])
	}
	if leader := s.blockRepeatedOver(e); leader != nil {
		if r, ok := s.repetitionOf(leader); ok {
			if r.Leader = leader; r.IndexKeyed != nil {
				r.IndexKeyed = &IndexKeyed{List: r.IndexKeyed.List}
			}
			return r
		}
	}
	return repetition{size: e}
}

// toggleIn splits a factor that is 1 or 0. It returns nil for any other.
func (m *Module) toggleIn(factor Expression) *repetition {
	if _, known := m.switches[factor]; !known {
		m.switches[factor] = nil // In a cycle, it is none.
		if r := m.Search().splitRepetition(factor); isNumber(r.size, 1) {
			m.switches[factor] = &r
		}
	}
	return m.switches[factor]
}

// blockRepeatedOver returns r for length(r), length(r[*].id) or r itself.
func (s Search) blockRepeatedOver(e Expression) *config.Block {
	return s.BlockIn(SplatSource(Unwrap(inside(e, "length"))))
}

// conjuncts describes each part of "a && b", through locals.
func (s Search) conjuncts(condition Expression, negated bool) []string {
	condition = Unwrap(condition)
	if negated {
		return []string{"not " + s.Bare(condition)}
	}
	if both, ok := condition.(*hclsyntax.BinaryOpExpr); ok && both.Op == hclsyntax.OpLogicalAnd {
		return slices.Concat(s.conjuncts(both.LHS, false), s.conjuncts(both.RHS, false))
	}
	if definition := s.localIn(condition); s.Once(definition) {
		return s.conjuncts(definition, false)
	}
	return []string{s.Bare(condition)}
}

// indexKeyed recognises a map or set whose keys are exactly a list's positions.
func (s Search) indexKeyed(e Expression) *IndexKeyed {
	if arguments, ok := config.CallTo(e, "zipmap"); ok && len(arguments) == 2 {
		if list := s.positionsOf(arguments[0]); list != nil {
			return &IndexKeyed{List: list, HoldsItems: s.Canonical(list) == s.Canonical(arguments[1])}
		}
	}
	if arguments, ok := config.CallTo(e, "toset"); ok {
		if loop, ok := Unwrap(arguments[0]).(*hclsyntax.ForExpr); ok {
			if list := s.keyedByPosition(loop, loop.ValExpr); list != nil {
				return &IndexKeyed{List: list, IsSet: true}
			}
		}
	}
	loop, ok := e.(*hclsyntax.ForExpr)
	if !ok || loop.KeyExpr == nil || loop.Group {
		return nil
	}
	list := s.keyedByPosition(loop, loop.KeyExpr)
	if list == nil {
		return nil
	}
	if list == loop.CollExpr {
		return &IndexKeyed{List: list, HoldsItems: IsNamed(loop.ValVar)(Unwrap(loop.ValExpr))}
	}
	collection, index, ok := SplitLookup(Unwrap(loop.ValExpr))
	return &IndexKeyed{
		List: list, HoldsItems: ok && IsNamed(loop.ValVar)(index) && s.Canonical(collection) == s.Canonical(list),
	}
}

// keyedByPosition returns the list that a for expression goes through, if it leaves
// nothing out and the key is just the position.
func (s Search) keyedByPosition(loop *hclsyntax.ForExpr, key Expression) Expression {
	switch key = Unwrap(inside(Unwrap(key), "tostring")); {
	case loop.CondExpr != nil:
	case IsNamed(loop.ValVar)(key):
		return s.positionsOf(loop.CollExpr)
	case IsNamed(loop.KeyVar)(key) && s.ShapeOf(loop.CollExpr) == List:
		return loop.CollExpr
	}
	return nil
}

// positionsOf returns L for range(length(L)).
func (s Search) positionsOf(e Expression) Expression {
	bounds, _ := config.CallTo(Unwrap(e), "range")
	if len(bounds) == 2 && isNumber(bounds[0], 0) {
		bounds = bounds[1:]
	}
	if len(bounds) != 1 {
		return nil
	}
	if arguments, ok := config.CallTo(Unwrap(bounds[0]), "length"); ok && !s.isFixed(arguments[0]) {
		return arguments[0]
	}
	return nil
}

// HasConditions reports whether a count or for_each can be switched off.
func (m *Module) HasConditions(e Expression) bool {
	return len(m.Search().splitRepetition(e).Conditions) > 0
}
