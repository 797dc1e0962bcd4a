package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// MayBeUnknown reports whether a part of each element of a list may be unknown on
// the first plan of a fresh state, because it is taken from a resource. The part is
// a path of attribute names, and is empty for the whole element.
func (c *Call) MayBeUnknown(list Expression, path []string) bool {
	return tracer{call: c, steps: new(int)}.trace(list, append([]string{anyElement}, path...))
}

// anyElement is a step into a list.
const anyElement = "*"

// A tracer follows one part of a value back to where it comes from.
type tracer struct {
	call *Call
	// loops holds the collection that each loop variable in scope goes through.
	loops map[string]Expression
	// steps counts the expressions visited. It is bounded, since locals may form a
	// cycle.
	steps *int
}

func (t tracer) trace(e Expression, path []string) bool {
	const mostSteps = 10_000
	if *t.steps++; *t.steps > mostSteps {
		return true
	}
	e = Unwrap(e)
	within := func(others []Expression, path []string) bool {
		return slices.ContainsFunc(others, func(other Expression) bool { return other != nil && t.trace(other, path) })
	}
	intoList := len(path) > 0 && path[0] == anyElement
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return t.traceReference(e, path)
	case *hclsyntax.ConditionalExpr:
		return t.trace(e.Condition, nil) || within([]Expression{e.TrueResult, e.FalseResult}, path)
	case *hclsyntax.TupleConsExpr:
		if intoList {
			return within(e.Exprs, path[1:])
		}
	case *hclsyntax.ObjectConsExpr:
		if len(path) > 0 && !intoList && !slices.Contains(MemberNames(e), "") {
			return within([]Expression{MemberOf(e, path[0])}, path[1:])
		}
	case *hclsyntax.ForExpr:
		inner := tracer{t.call, maps.Clone(t.loops), t.steps}
		if inner.loops == nil {
			inner.loops = map[string]Expression{}
		}
		inner.loops[e.KeyVar], inner.loops[e.ValVar] = e.CollExpr, e.CollExpr
		if intoList && e.KeyExpr == nil {
			return e.CondExpr != nil && inner.trace(e.CondExpr, nil) || inner.trace(e.ValExpr, path[1:])
		}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains([]string{"concat", "tolist", "reverse", "merge"}, e.Name) && !e.ExpandFinal {
			return within(e.Args, path)
		}
	}
	return slices.ContainsFunc(Sites(e), func(s Site) bool { return !s.IsBound() && t.traceReference(s.ScopeTraversalExpr, nil) })
}

func (t tracer) traceReference(e *hclsyntax.ScopeTraversalExpr, path []string) bool {
	m, names := t.call.Module, NamesIn(e.Traversal)
	// After an index, all that is known is that it is some part of the whole.
	rest := func(from int) []string {
		if PlainReference(e) == nil {
			return nil
		}
		return slices.Concat(names[from:], path)
	}
	b, _ := m.BlockOf(names)
	switch collection, isLoop := t.loops[names[0]]; {
	case isLoop && names[0] == "each":
		return t.trace(collection, nil)
	case isLoop:
		return t.trace(collection, append([]string{anyElement}, rest(1)...))
	case len(names) < 2:
		return false
	case names[0] == "local":
		return m.Locals[names[1]] != nil && tracer{call: t.call, steps: t.steps}.trace(m.Locals[names[1]], rest(2))
	case names[0] == "var":
		given := t.call.Parent != nil && t.call.Block.Argument(names[1]) != nil
		return given && tracer{call: t.call.Parent, loops: t.call.repeatedOver(), steps: t.steps}.trace(t.call.Block.Argument(names[1]), rest(2))
	case b != nil && b.Type == "data":
		// A data source is read while planning, unless it waits for a resource.
		return slices.ContainsFunc(Sites(b.Body), func(s Site) bool {
			return !s.IsBound() && tracer{call: t.call, steps: t.steps}.trace(s.ScopeTraversalExpr, nil)
		})
	default:
		return b != nil
	}
}

// repeatedOver makes each.value, in a module call's arguments, a loop variable.
func (c *Call) repeatedOver() map[string]Expression {
	if forEach := c.Block.Argument("for_each"); forEach != nil {
		return map[string]Expression{"each": forEach}
	}
	return nil
}
