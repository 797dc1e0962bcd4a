package keys

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const wholeItem = "*"

// A path leads from an item to a value inside it.
type path struct {
	// source is the text as written. An attribute of exactly this name wins
	// over the steps.
	source string
	// steps is empty for the whole item.
	steps route
	// malformed is set if source is not a valid path, and so can only be an attribute's
	// exact name.
	malformed bool
}

type route []step

// A step selects a member by name, or by index when index is not negative.
type step struct {
	name  string
	index int
}

func named(name string) step { return step{name: name, index: -1} }

func (s step) String() string {
	switch {
	case s.index >= 0:
		return "[" + strconv.Itoa(s.index) + "]"
	case hclsyntax.ValidIdentifier(s.name) && message.Visible(s.name) == s.name:
		return "." + s.name
	default:
		return "[" + message.Quote(s.name) + "]"
	}
}

func (r route) String() string {
	var b strings.Builder
	for _, s := range r {
		b.WriteString(s.String())
	}
	return b.String()
}

// parsePath accepts any text, since any text can name an attribute.
func parsePath(source string) path {
	if source == wholeItem {
		return path{source: source}
	}
	steps, ok := parseRoute(source)
	if !ok {
		steps = route{named(source)}
	}
	return path{source: source, steps: steps, malformed: !ok}
}

func parseRoute(source string) (route, bool) {
	expression := "item." + source
	if strings.HasPrefix(source, "[") {
		expression = "item" + source
	}
	if !isCompact(expression) {
		return nil, false
	}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(expression), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, false
	}
	var steps route
	for _, traverser := range traversal[1:] {
		switch t := traverser.(type) {
		case hcl.TraverseAttr:
			steps = append(steps, named(t.Name))
		case hcl.TraverseIndex:
			var index int
			if name, ok := text(t.Key); ok {
				steps = append(steps, named(name))
			} else if gocty.FromCtyValue(t.Key, &index) == nil {
				steps = append(steps, step{name: strconv.Itoa(index), index: index})
			} else {
				return nil, false
			}
		}
	}
	return steps, true
}

// isCompact reports whether a path is free of spaces and comments. HCL would skip those,
// so that "port#" would silently mean "port".
func isCompact(expression string) bool {
	tokens, diags := hclsyntax.LexExpression([]byte(expression), "", hcl.InitialPos)
	end := 0
	for _, token := range tokens {
		if token.Range.Start.Byte != end || token.Type == hclsyntax.TokenComment || token.Type == hclsyntax.TokenNewline {
			return false
		}
		end = token.Range.End.Byte
	}
	return !diags.HasErrors()
}

// A lookup is how far a path could be followed in one item.
type lookup struct {
	// value is what was found, or else the last value reached.
	value cty.Value
	// taken leads to value, and rest is what remains of the path.
	taken, rest route
}

// absent reports whether the item has no such member. Otherwise, a lookup with
// steps left has met null, an unknown value or one that has no members.
func (l lookup) absent() bool {
	if len(l.rest) == 0 || !l.value.IsKnown() || l.value.IsNull() {
		return false
	}
	return isRecord(l.value.Type()) || isSequence(l.value.Type()) && l.rest[0].index >= 0
}

// blocked reports whether the path leads into a value that cannot have such a
// member.
func (l lookup) blocked() bool {
	return len(l.rest) > 0 && l.value.IsKnown() && !l.value.IsNull() && !l.absent()
}

func (p path) follow(v cty.Value) lookup {
	if len(p.steps) > 1 || len(p.steps) == 1 && p.steps[0].name != p.source {
		if exact, ok := member(v, p.source); ok {
			return lookup{value: exact, taken: route{named(p.source)}}
		}
	}
	for i, s := range p.steps {
		next, ok := s.follow(v)
		if !ok {
			return lookup{value: v, taken: p.steps[:i], rest: p.steps[i:]}
		}
		v = next
	}
	return lookup{value: v, taken: p.steps}
}

func (s step) follow(v cty.Value) (cty.Value, bool) {
	if s.index >= 0 && v.IsKnown() && !v.IsNull() && isSequence(v.Type()) && s.index < v.LengthInt() {
		return v.Index(cty.NumberIntVal(int64(s.index))), true
	}
	return member(v, s.name)
}
