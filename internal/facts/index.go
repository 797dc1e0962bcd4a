package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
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
func (l Lookup) Wraps() bool {
	return IsCallTo(l.Expression, "element") || slices.ContainsFunc(l.Site.Parents[:l.Level], func(parent hclsyntax.Node) bool {
		operation, ok := parent.(*hclsyntax.BinaryOpExpr)
		return ok && operation.Op == hclsyntax.OpModulo
	})
}

// LookupAround returns the innermost lookup that has a reference in its index.
func LookupAround(s Site) (Lookup, bool) {
	inner := hclsyntax.Node(s.ScopeTraversalExpr)
	for level, parent := range s.Parents {
		e, _ := parent.(Expression)
		collection, index, ok := SplitLookup(e)
		if arguments, isCall := config.CallTo(e, "lookup"); isCall && len(arguments) > 1 {
			collection, index, ok = arguments[0], arguments[1], true
		}
		if ok && hclsyntax.Node(index) == inner {
			return Lookup{e, collection, index, s, level}, true
		}
		if _, isScope := parent.(hclsyntax.ChildScope); !isScope {
			inner = parent
		}
	}
	return Lookup{}, false
}

// A Use is what a block does with its instance's index.
type Use int

const (
	// AsPosition is a use that may set an order, such as a priority. It goes on
	// following the item's position.
	AsPosition Use = iota
	// AsLookup is a use as the index into a list.
	AsLookup
	// AsLabel is a use in a name or an IP address. The item keeps that number.
	AsLabel
)

var (
	orderName = regexp.MustCompile(`(?i)(^|[_-])(priority|order|weight|rank|seq|sequence|position|precedence|index|lun|rule_no|rule_number)$`)
	labelName = regexp.MustCompile(`(?i)(^|[_-])(name|suffix|hostname|identifier|label)$`)
)

// UseOf says what is done with the index at a site.
func (m *Module) UseOf(site Site) Use {
	if _, ok := LookupAround(site); ok {
		return AsLookup
	}
	names := namesAround(site)
	if slices.ContainsFunc(names, orderName.MatchString) {
		return AsPosition
	}
	consumer, operand, packed := m.consumerOf(site)
	if base, isAddress := addressBase(consumer, operand); isAddress {
		packed = m.packedRanges()[m.Canonical(base)]
	} else if _, isText := consumer.(*hclsyntax.TemplateExpr); !isText && !IsCallTo(consumer, "format", "formatlist") && !isNamedValue(consumer, names) {
		return AsPosition
	}
	if packed {
		return AsPosition
	}
	return AsLabel
}

// isNamedValue reports whether the number is the whole value of an attribute such as
// name.
func isNamedValue(consumer hclsyntax.Node, names []string) bool {
	switch consumer.(type) {
	case *hclsyntax.Attribute, *hclsyntax.ObjectConsExpr:
		return len(names) > 0 && labelName.MatchString(names[0])
	}
	return false
}

// namesAround returns the object keys and the argument that a reference is under,
// the innermost first.
func namesAround(site Site) (names []string) {
	for _, parent := range site.Parents {
		switch p := parent.(type) {
		case *hclsyntax.Attribute:
			names = append(names, p.Name)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range p.Items {
				if item.ValueExpr.Range().ContainsOffset(site.SrcRange.Start.Byte) {
					names = append(names, config.LiteralString(item.KeyExpr))
				}
			}
		}
	}
	return names
}

// consumerOf goes outwards from an index through +, - and *, which keep different
// indexes different. It returns the node that uses the result, and the result itself.
// packed is set if the arithmetic includes a list's length, as in count.index +
// length(var.public): such numbers start where another list's end.
func (m *Module) consumerOf(site Site) (consumer, operand hclsyntax.Node, packed bool) {
	operand = site.ScopeTraversalExpr
	for _, consumer = range site.Parents {
		switch p := consumer.(type) {
		case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		case *hclsyntax.BinaryOpExpr:
			if p.Op != hclsyntax.OpAdd && p.Op != hclsyntax.OpSubtract && p.Op != hclsyntax.OpMultiply {
				return consumer, operand, packed
			}
			packed = packed || len(m.ListsCounted(p)) > 0
		case *hclsyntax.ConditionalExpr:
			if hclsyntax.Node(p.Condition) == operand {
				return consumer, operand, packed
			}
		default:
			if !IsCallTo(consumer, "tostring", "tonumber") {
				return consumer, operand, packed
			}
		}
		operand = consumer
	}
	return nil, operand, packed
}

// addressBase returns the first argument of a call to cidrsubnet or cidrhost, and
// whether the operand is that call's number.
func addressBase(consumer, operand hclsyntax.Node) (Expression, bool) {
	if !IsCallTo(consumer, "cidrsubnet", "cidrhost") {
		return nil, false
	}
	arguments := consumer.(*hclsyntax.FunctionCallExpr).Args
	return arguments[0], hclsyntax.Node(arguments[len(arguments)-1]) == operand
}

// findPackedRanges finds each CIDR in which one list's subnet numbers start where
// another's end. If the items of one list kept their numbers there, the two lists could
// overlap.
func (m *Module) findPackedRanges() map[string]bool {
	packed := map[string]bool{}
	m.VisitAll(func(e Expression) {
		if arguments, ok := config.CallTo(e, "cidrsubnet", "cidrhost"); ok && len(m.ListsCounted(arguments[len(arguments)-1])) > 0 {
			packed[m.Canonical(arguments[0])] = true
		}
	})
	return packed
}

// RunsAtDestroy reports whether a reference is read when its instance is destroyed.
// The CLI then allows nothing but self and each.key.
func (m *Member) RunsAtDestroy(site Site) bool {
	atDestroy := func(b *hclsyntax.Block) bool {
		when, ok := b.Body.Attributes["when"]
		return b.Type == "provisioner" && ok && strings.Contains(hcl.ExprAsKeyword(when.Expr)+config.LiteralString(when.Expr), "destroy")
	}
	return slices.ContainsFunc(site.Parents, func(parent hclsyntax.Node) bool {
		b, ok := parent.(*hclsyntax.Block)
		return ok && (atDestroy(b) || b.Type == "connection" && slices.Contains(m.Body.Blocks, b) && slices.ContainsFunc(m.Body.Blocks, atDestroy))
	})
}

// HasLabels reports whether the index goes into a name or an IP address.
func (f *Family) HasLabels() bool {
	return slices.ContainsFunc(f.Members, func(member *Member) bool {
		return slices.ContainsFunc(member.Indexes, func(s Site) bool { return f.Module.UseOf(s) == AsLabel })
	})
}
