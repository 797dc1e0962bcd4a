package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// An origin is a set of things that a value is made from.
type origin uint8

const (
	fromResource origin = 1 << iota
	fromData
	// fromPosition is an item's place in a list.
	fromPosition
	// fromClock is anything that differs from one plan to the next.
	fromClock
	fromSensitive
	fromEphemeral
)

// MayBeUnknown reports whether a part of each element of a list may be unknown on
// the first plan of a fresh state, because it is taken from a resource. The part is
// a path of attribute names, and is empty for the whole element.
func (t *Tree) MayBeUnknown(call *config.Call, list Expression, part []string) bool {
	from := tracer{Module: t.modules[call.Module], call: call, traced: map[traced]origin{}}.trace(list, elementPath(part))
	return from&(fromResource|fromClock) != 0
}

// IsEphemeral reports whether some of a value may not be stored.
func (m *Module) IsEphemeral(e Expression) bool { return m.originOf(e, nil)&fromEphemeral != 0 }

// MayBeSensitive reports whether a value may have the sensitive mark. A caller may put it on
// any variable, and a provider on what a data source reads.
func (m *Module) MayBeSensitive(e Expression) bool {
	return m.originOf(e, nil)&(fromSensitive|fromData) != 0 ||
		!m.IsDeployed && slices.ContainsFunc(m.directDependencies(e), func(b *config.Block) bool {
			return b.Type == "variable"
		})
}

// originOf says what the part of a value at a path is made from, whoever calls the module.
func (m *Module) originOf(e Expression, path []string) origin {
	return tracer{Module: m, traced: m.origins}.trace(e, path)
}

func elementPath(part []string) []string { return append([]string{anyElement}, part...) }

// A tracer follows one part of a value back to where it comes from.
type tracer struct {
	*Module
	// call is set if variables are to be followed to the caller's arguments.
	call   *config.Call
	loops  map[string]loopVariable
	traced map[traced]origin
}

// traced is a part of a local, a data source or an argument of a module call.
type traced struct {
	call *config.Call
	node hclsyntax.Node
	path string
}

// A loopVariable stands for the elements or the keys of a collection.
type loopVariable struct {
	outside           tracer
	collection        Expression
	isKey, isPosition bool
}

func (t tracer) trace(e Expression, path []string) origin {
	path = path[:min(len(path), deepestPath)]
	e, rest := Unwrap(e), path[min(1, len(path)):]
	if collection, index, ok := splitAnyLookup(e); ok {
		from := t.trace(collection, append([]string{stepFor(index)}, path...)) | t.traceEach(operandsOf(e)[2:], path)
		// An entry that a loop takes at its own position belongs to the item.
		if names := PlainNames(Unwrap(index)); len(names) == 1 && t.loops[names[0]].isPosition &&
			(!IsCallTo(e, "element") || t.areAligned(collection, t.loops[names[0]].collection)) {
			return from
		}
		return from | t.trace(index, nil)
	}
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return t.traceReference(e, path)
	case *hclsyntax.RelativeTraversalExpr:
		return t.trace(e.Source, slices.Concat(stepsIn(e.Traversal), path))
	case *hclsyntax.SplatExpr:
		if each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == Expression(e.Item) {
			return t.trace(e.Source, slices.Concat([]string{anyElement}, stepsIn(each.Traversal), rest))
		}
	case *hclsyntax.ConditionalExpr:
		return t.trace(e.Condition, nil) | t.trace(e.TrueResult, path) | t.trace(e.FalseResult, path)
	case *hclsyntax.TupleConsExpr:
		return t.traceEach(e.Exprs, rest)
	case *hclsyntax.ObjectConsExpr:
		if attributes := config.Attributes(e); len(path) > 0 && path[0] != anyElement && attributes[""] == nil {
			return t.trace(attributes[path[0]], rest)
		}
	case *hclsyntax.ForExpr:
		return t.traceLoop(e, rest)
	case *hclsyntax.FunctionCallExpr:
		return t.traceCall(e, path)
	}
	return t.traceEach(operandsOf(e), nil)
}

func (t tracer) traceEach(all []Expression, path []string) (from origin) {
	for _, e := range all {
		from |= t.trace(e, path)
	}
	return from
}

func (t tracer) traceLoop(loop *hclsyntax.ForExpr, path []string) origin {
	inner := t
	inner.loops = map[string]loopVariable{}
	maps.Copy(inner.loops, t.loops)
	position, _ := t.PositionIn(loop)
	for _, name := range []string{loop.KeyVar, loop.ValVar} {
		inner.loops[name] = loopVariable{t, loop.CollExpr, name == loop.KeyVar, name == position}
	}
	// Which elements there are says nothing of what each is made from, unless that is unknown.
	return inner.trace(loop.ValExpr, path) | inner.traceEach([]Expression{loop.CondExpr, loop.KeyExpr}, nil)&^fromPosition
}

func (t tracer) traceCall(call *hclsyntax.FunctionCallExpr, path []string) origin {
	if call.ExpandFinal && len(call.Args) == 1 && len(path) > 0 {
		path = elementPath(path)
	}
	switch name := call.Name; {
	case name == "timestamp" || name == "plantimestamp" || name == "uuid" || name == "bcrypt":
		return fromClock
	case name == "chunklist" || name == "index" || name == "cidrsubnets" && call.ExpandFinal:
		return fromPosition | t.traceEach(call.Args, nil)
	case name == "sensitive":
		return fromSensitive | t.traceEach(call.Args, path)
	case name == "nonsensitive":
		return t.traceEach(call.Args, path) &^ fromSensitive
	case name == "length":
		return t.traceEach(call.Args, nil) &^ fromPosition
	case name == "keys":
		return t.traceEach(call.Args, []string{anyKey}) &^ fromPosition
	case name == "flatten":
		return t.traceEach(call.Args,
			slices.Concat(slices.Repeat([]string{anyElement}, nestingOf(t.Module, call.Args)), path))
	case name == "try" || name == "coalesce" || slices.Contains(keepingFunctions, name):
		return t.traceEach(call.Args, path)
	}
	return t.traceEach(call.Args, nil)
}

// nestingOf counts the levels that flatten takes away: the lists that the source shows
// directly inside its argument.
func nestingOf(m *Module, arguments []Expression) (levels int) {
	for s := m.Search(); len(arguments) > 0; levels++ {
		var elements []Expression
		s.MayBe(arguments[0], func(e Expression) bool {
			if loop, ok := e.(*hclsyntax.ForExpr); ok && loop.KeyExpr == nil {
				elements = []Expression{loop.ValExpr}
			} else if tuple, ok := e.(*hclsyntax.TupleConsExpr); ok {
				elements = tuple.Exprs
			}
			return len(elements) > 0
		})
		if arguments = elements; len(elements) == 0 {
			break
		}
	}
	return max(0, levels-1)
}

func (t tracer) traceReference(e *hclsyntax.ScopeTraversalExpr, path []string) origin {
	r := RefIn(e)
	if v, isLoop := t.loops[e.Traversal.RootName()]; isLoop {
		switch {
		case v.isPosition:
			return fromPosition
		case v.isKey || r.Name == "each.key":
			return v.outside.trace(v.collection, []string{anyKey}) &^ fromPosition
		case r.Kind == ToInstance:
			return v.outside.trace(v.collection, nil)
		}
		return v.outside.trace(v.collection, slices.Concat([]string{anyElement}, stepsIn(e.Traversal[1:]), path))
	}
	path, t.loops = slices.Concat(stepsIn(r.Steps), path), nil
	switch b := t.Target(r); {
	case r.Kind == ToLocal && t.Locals[r.Name] != nil:
		return t.once(t.Locals[r.Name], path, func() origin { return t.trace(t.Locals[r.Name], path) })
	case r.Kind == ToVariable:
		return declaredOrigin(t.Variables[r.Name]) | t.traceArgument(r.Name, path)
	case b == nil:
		return 0
	case b.Type == "data":
		// A data source is read while planning, unless it waits for a resource.
		return t.once(b.Body, nil, func() origin { return fromData | t.traceBody(b.Body)&fromResource })
	case b.Type == "ephemeral":
		return fromEphemeral | fromResource
	case t.child(b) != nil:
		from := fromResource
		for name, output := range t.child(b).Outputs {
			if len(path) == 0 || slices.Contains(path, name) {
				from |= declaredOrigin(output)
			}
		}
		return from
	}
	return fromResource
}

// once traces a part of a definition the first time, and afterwards remembers the answer.
func (t tracer) once(node hclsyntax.Node, path []string, trace func() origin) origin {
	key := traced{t.call, node, strings.Join(path[:min(len(path), deepestPath)], "\x00")}
	if _, done := t.traced[key]; !done {
		t.traced[key] = 0 // In a cycle, it is made from nothing more.
		t.traced[key] = trace()
	}
	return t.traced[key]
}

func (t tracer) traceBody(body *hclsyntax.Body) (from origin) {
	for _, site := range t.Sites(body) {
		if site.Kind != ToLoop {
			from |= t.trace(site.ScopeTraversalExpr, nil)
		}
	}
	return from
}

// traceArgument follows a variable to what the caller passes.
func (t tracer) traceArgument(name string, path []string) origin {
	if t.call == nil || t.call.Parent == nil || t.call.Block.Argument(name) == nil {
		return 0
	}
	caller := tracer{Module: t.tree.modules[t.call.Parent.Module], call: t.call.Parent, traced: t.traced}
	argument := t.call.Block.Argument(name)
	if forEach := t.call.Block.Argument("for_each"); forEach != nil {
		caller.loops = map[string]loopVariable{"each": {outside: caller, collection: forEach}}
	}
	return caller.once(argument, path, func() origin { return caller.trace(argument, path) })
}

// declaredOrigin is what a variable or output, which may be nil, says of itself.
func declaredOrigin(b *config.Block) (from origin) {
	if isDeclared(b, "sensitive") {
		from |= fromSensitive
	}
	if isDeclared(b, "ephemeral") {
		from |= fromEphemeral
	}
	return from
}
