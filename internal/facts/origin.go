package facts

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// MayBeUnknown reports whether a part of each element of a list may be unknown on
// the first plan of a fresh state, because it is taken from a resource. The part is
// a path of attribute names, and is empty for the whole element.
func (t *Tree) MayBeUnknown(call *config.Call, list Expression, path []string) bool {
	return tracer{tree: t, call: call, steps: new(int)}.trace(list, append([]string{anyElement}, path...))
}

// anyElement is a step into a list.
const anyElement = "*"

// A tracer follows one part of a value back to where it comes from.
type tracer struct {
	tree *Tree
	call *config.Call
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
		if len(path) > 0 && !intoList && config.Attributes(e)[""] == nil {
			return within([]Expression{config.Attributes(e)[path[0]]}, path[1:])
		}
	case *hclsyntax.ForExpr:
		inner := t.in(t.call)
		maps.Copy(inner.loops, t.loops)
		inner.loops[e.KeyVar], inner.loops[e.ValVar] = e.CollExpr, e.CollExpr
		if intoList && e.KeyExpr == nil {
			return e.CondExpr != nil && inner.trace(e.CondExpr, nil) || inner.trace(e.ValExpr, path[1:])
		}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains([]string{"concat", "tolist", "reverse", "merge"}, e.Name) && !e.ExpandFinal {
			return within(e.Args, path)
		}
	}
	return t.traceAll(e)
}

// in returns a tracer with no loop variables.
func (t tracer) in(call *config.Call) tracer {
	return tracer{t.tree, call, map[string]Expression{}, t.steps}
}

func (t tracer) traceAll(node hclsyntax.Node) bool {
	return slices.ContainsFunc(t.tree.modules[t.call.Module].Sites(node), func(s Site) bool {
		return s.Kind != ToLoop && t.trace(s.ScopeTraversalExpr, nil)
	})
}

func (t tracer) traceReference(e *hclsyntax.ScopeTraversalExpr, path []string) bool {
	m, r, root := t.tree.modules[t.call.Module], RefIn(e), e.Traversal.RootName()
	collection, isLoop := t.loops[root]
	if isLoop {
		r = Ref{ToLoop, root, e.Traversal[1:]}
	}
	attributes, isPlain := r.Attributes()
	if path = slices.Concat(attributes, path); !isPlain {
		path = nil // After an index, all that is known is that it is some part of the whole.
	}
	switch b := m.Target(r); {
	case isLoop && root == "each":
		return t.trace(collection, nil)
	case isLoop:
		return t.trace(collection, append([]string{anyElement}, path...))
	case r.Kind == ToLocal:
		return m.Locals[r.Name] != nil && t.in(t.call).trace(m.Locals[r.Name], path)
	case r.Kind == ToVariable && t.call.Parent != nil && t.call.Block.Argument(r.Name) != nil:
		caller := t.in(t.call.Parent)
		if forEach := t.call.Block.Argument("for_each"); forEach != nil {
			caller.loops["each"] = forEach
		}
		return caller.trace(t.call.Block.Argument(r.Name), path)
	case b != nil && b.Type == "data":
		// A data source is read while planning, unless it waits for a resource.
		return t.in(t.call).traceAll(b.Body)
	default:
		return b != nil
	}
}
