package rewrite

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A use is what a block does with its instance's index.
type use int

const (
	// asPosition is a use that may set an order, such as a priority. It goes on
	// following the item's position.
	asPosition use = iota
	// asLookup is a use as the index into a list.
	asLookup
	// asLabel is a use in a name or an IP address. The item keeps that number.
	asLabel
)

var (
	orderName = regexp.MustCompile(`(?i)(^|[_-])(priority|order|weight|rank|seq|sequence|position|precedence|index|lun|rule_no|rule_number)$`)
	labelName = regexp.MustCompile(`(?i)(^|[_-])(name|suffix|hostname|identifier|label)$`)
)

func (m *moduleRewrite) useOf(site config.Site) use {
	if _, ok := config.LookupAround(site); ok {
		return asLookup
	}
	names := namesAround(site)
	if slices.ContainsFunc(names, orderName.MatchString) {
		return asPosition
	}
	consumer, operand, packed := consumerOf(m.Module, site)
	if base, isAddress := addressBase(consumer, operand); isAddress {
		packed = m.packedRanges[m.Canonical(base)]
	} else if _, isText := consumer.(*hclsyntax.TemplateExpr); !isText && !isCallTo(consumer, "format", "formatlist") && !isNamedValue(consumer, names) {
		return asPosition
	}
	if packed {
		return asPosition
	}
	return asLabel
}

func isCallTo(node hclsyntax.Node, functions ...string) bool {
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	return ok && slices.Contains(functions, call.Name)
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
func namesAround(site config.Site) (names []string) {
	for _, parent := range site.Parents {
		switch p := parent.(type) {
		case *hclsyntax.Attribute:
			names = append(names, p.Name)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range p.Items {
				if item.ValueExpr.Range().ContainsOffset(site.SrcRange.Start.Byte) {
					names = append(names, config.ItemName(item))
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
func consumerOf(m *config.Module, site config.Site) (consumer, operand hclsyntax.Node, packed bool) {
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
			if !isCallTo(consumer, "tostring", "tonumber") {
				return consumer, operand, packed
			}
		}
		operand = consumer
	}
	return nil, operand, packed
}

// addressBase returns the first argument of a call to cidrsubnet or cidrhost, and
// whether the operand is that call's number.
func addressBase(consumer, operand hclsyntax.Node) (config.Expression, bool) {
	if !isCallTo(consumer, "cidrsubnet", "cidrhost") {
		return nil, false
	}
	arguments := consumer.(*hclsyntax.FunctionCallExpr).Args
	return arguments[0], hclsyntax.Node(arguments[len(arguments)-1]) == operand
}

// findPackedRanges finds each CIDR in which one list's subnet numbers start where
// another's end. If the items of one list kept their numbers there, the two lists could
// overlap.
func (m *moduleRewrite) findPackedRanges() map[string]bool {
	packed := map[string]bool{}
	for _, file := range m.Files {
		if file.Body == nil {
			continue
		}
		config.Visit(file.Body, func(e config.Expression) {
			if arguments, ok := config.CallTo(e, "cidrsubnet", "cidrhost"); ok && len(m.ListsCounted(arguments[len(arguments)-1])) > 0 {
				packed[m.Canonical(arguments[0])] = true
			}
		})
	}
	return packed
}

// runsAtDestroy reports whether a reference is read when its instance is destroyed.
// The CLI then allows nothing but self and each.key.
func runsAtDestroy(member *config.Member, site config.Site) bool {
	atDestroy := func(b *hclsyntax.Block) bool {
		when, ok := b.Body.Attributes["when"]
		return b.Type == "provisioner" && ok && strings.Contains(hcl.ExprAsKeyword(when.Expr)+literal(when.Expr), "destroy")
	}
	return slices.ContainsFunc(site.Parents, func(parent hclsyntax.Node) bool {
		b, ok := parent.(*hclsyntax.Block)
		return ok && (atDestroy(b) || b.Type == "connection" && slices.Contains(member.Body.Blocks, b) && slices.ContainsFunc(member.Body.Blocks, atDestroy))
	})
}

func literal(e config.Expression) string { text, _ := config.LiteralString(e); return text }

// indexReplacements rewrites count.index, or the each.key that was a position.
func (c *conversion) indexReplacements(member *config.Member, site config.Site) []replacement {
	var choices []replacement
	if c.Naming != nil {
		choices = c.itemReplacements(member, site)
	}
	return append(choices, replacement{site.SrcRange, func() string {
		how := c.module.useOf(site)
		_, inText := site.Parent(0).(*hclsyntax.TemplateExpr)
		var number string
		switch {
		case c.Naming == nil && (how == asLabel || runsAtDestroy(member, site)):
			if inText || !member.HasCount() {
				return "each.key"
			}
			number = "tonumber(each.key)"
		case how == asLabel:
			number = c.slots() + "[each.key]"
		case c.Naming == nil && member.HasCount():
			number = "each.value"
		default:
			number = c.positions() + "[each.key]"
		}
		if lookup, _ := config.LookupAround(site); !member.HasCount() && !inText && (how != asLookup || !lookup.IsPlain()) {
			return "tostring(" + number + ")"
		}
		return number
	}})
}
