package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Lookup is an expression such as list[count.index] or element(list,
// count.index).
type Lookup struct {
	Expression
	Collection, Index Expression
	// Site is the count.index or each.key inside the lookup. The lookup itself is
	// Site.Parents[Level].
	Site  Site
	Level int
}

// IsPlain reports whether the index is just count.index or each.key, with no arithmetic.
func (l Lookup) IsPlain() bool { return Unwrap(l.Index) == Expression(l.Site.ScopeTraversalExpr) }

// Wraps reports whether it starts over at the end of a list that is too short.
func (l Lookup) Wraps() bool { return IsCallTo(l.Expression, "element") || l.hasModulo() }

func (l Lookup) hasModulo() bool { return l.indexHas(hclsyntax.OpModulo) }

// isShifted reports whether something is added to the index or taken from it.
func (l Lookup) isShifted() bool { return l.indexHas(hclsyntax.OpAdd, hclsyntax.OpSubtract) }

func (l Lookup) indexHas(operations ...*hclsyntax.Operation) bool {
	return slices.ContainsFunc(l.Site.Parents[:l.Level], func(parent hclsyntax.Node) bool {
		return isOperation(parent, operations...)
	})
}

// isAtPosition is IsPlain, but allows for a condition, as in var.shared ? 0 : count.index.
func (l Lookup) isAtPosition() bool {
	return !slices.ContainsFunc(l.Site.Parents[:l.Level], func(parent hclsyntax.Node) bool {
		_, isArithmetic := parent.(*hclsyntax.BinaryOpExpr)
		return isArithmetic
	})
}

// GoesRound is Wraps, except for a list that is padded only so that it may be empty.
func (l Lookup) GoesRound() bool { return l.Wraps() && !l.isPadded() }

func (l Lookup) isPadded() bool {
	_, padded := unpadded(l.Collection)
	return padded
}

// isOptional reports whether the code allows for the list to have no such entry.
func (l Lookup) isOptional() bool {
	return hasDefault(l.Expression) || slices.ContainsFunc(l.Site.Parents[l.Level:], func(parent hclsyntax.Node) bool {
		choice, ok := parent.(*hclsyntax.ConditionalExpr)
		return ok && !choice.Condition.Range().Overlaps(l.Range()) || IsCallTo(parent, "try", "can")
	})
}

// isRequired reports whether it fails unless the list has an entry at each position.
func (l Lookup) isRequired() bool { return l.IsPlain() && !l.Wraps() && !l.isOptional() }

// LookupAround returns the innermost lookup that has a reference in its index.
func LookupAround(s Site) (Lookup, bool) {
	inner := hclsyntax.Node(s.ScopeTraversalExpr)
	for level, parent := range s.Parents {
		e, _ := parent.(Expression)
		if collection, index, ok := splitAnyLookup(e); ok && hclsyntax.Node(index) == inner {
			return Lookup{e, collection, index, s, level}, true
		}
		if _, isScope := parent.(hclsyntax.ChildScope); !isScope {
			inner = parent
		}
	}
	return Lookup{}, false
}
