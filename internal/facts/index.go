package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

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
	orderName = regexp.MustCompile(
		`(?i)(^|[_-])(priority|order|weight|rank|seq|sequence|position|precedence|index|lun|rule_no|rule_number)$`)
	labelName = regexp.MustCompile(`(?i)(^|[_-])(name|suffix|hostname|identifier|label)$`)
)

// UseOf says what is done with the index at a site.
func (m *Module) UseOf(site Site) Use {
	if _, ok := LookupAround(site); ok {
		return AsLookup
	}
	if m.looksLikeLabel(site) && !m.isPacked(site) {
		return AsLabel
	}
	return AsPosition
}

// looksLikeLabel reports whether an index goes into a name or an IP address. Unlike UseOf,
// it does not need the module's families, so it can help to find them.
func (m *Module) looksLikeLabel(site Site) bool {
	names := namesAround(site)
	consumer, operand := consumerOf(site)
	return !slices.ContainsFunc(names, orderName.MatchString) &&
		(m.seriesOf(consumer, operand) != "" || isNamedValue(consumer, names))
}

// isPacked reports whether the numbers made from an index depend on a list's length, as in
// count.index + length(var.public), or share a series with numbers that do.
func (m *Module) isPacked(site Site) bool {
	consumer, operand := consumerOf(site)
	for _, parent := range site.Parents[:slices.Index(site.Parents, consumer)] {
		if sum, ok := parent.(*hclsyntax.BinaryOpExpr); ok && (m.isSize(sum.LHS) || m.isSize(sum.RHS)) {
			return true
		}
	}
	// The ranges of a network may be as wide as its number of subnets allows.
	arguments, _ := config.CallTo(consumer, "cidrsubnet")
	return len(arguments) > 1 && m.Search().hasLength(arguments[1]) || m.packedRanges()[m.seriesOf(consumer, operand)]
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
// indexes different, and through defaults. It returns the node that uses the result, and the result itself.
func consumerOf(site Site) (consumer, operand hclsyntax.Node) {
	operand = site.ScopeTraversalExpr
	for _, consumer = range site.Parents {
		switch p := consumer.(type) {
		case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		case *hclsyntax.BinaryOpExpr:
			if !isOperation(p, hclsyntax.OpAdd, hclsyntax.OpSubtract, hclsyntax.OpMultiply) {
				return consumer, operand
			}
		case *hclsyntax.ConditionalExpr:
			if hclsyntax.Node(p.Condition) == operand {
				return consumer, operand
			}
		default:
			if !IsCallTo(consumer, "tostring", "tonumber", "try", "coalesce", "lookup") {
				return consumer, operand
			}
		}
		operand = consumer
	}
	return nil, operand
}

// isSize reports whether a list's length, or some family's count, goes into a number.
func (m *Module) isSize(e Expression) bool {
	operation, isSum := Unwrap(e).(*hclsyntax.BinaryOpExpr)
	if isSum && operation.Op.Type == cty.Number {
		return operation.Op != hclsyntax.OpModulo && (m.isSize(operation.LHS) || m.isSize(operation.RHS))
	}
	return len(m.ListsCounted(e)) > 0 || len(m.sizes()) > 0 && m.sizes()[m.Canonical(e)]
}

func (m *Module) findSizes() map[string]bool {
	sizes := map[string]bool{}
	for _, f := range m.Families() {
		if f.StandsFor != nil && f.Size != nil {
			sizes[m.Canonical(f.Size)] = true
		}
	}
	return sizes
}

// hasLength reports whether the length of a list goes into a number in any way.
func (s Search) hasLength(e Expression) bool {
	return s.MayBe(e, func(e Expression) bool {
		return IsCallTo(e, "length") && len(s.ListsCounted(e)) > 0 || slices.ContainsFunc(operandsOf(e), s.hasLength)
	})
}

// seriesOf names the series of addresses or texts that an operand numbers: the network of a
// cidrsubnet, or the text that comes before the number. It is empty if there is none.
func (m *Module) seriesOf(consumer, operand hclsyntax.Node) string {
	e, _ := consumer.(Expression)
	operands := operandsOf(e)
	place := slices.IndexFunc(operands, func(e Expression) bool { return hclsyntax.Node(e) == operand })
	switch _, isText := e.(*hclsyntax.TemplateExpr); {
	case IsCallTo(e, "cidrsubnet", "cidrhost") && place == len(operands)-1:
		return "addresses in " + m.Canonical(operands[0])
	case !isText && !IsCallTo(e, "format", "formatlist"):
		return ""
	}
	series := []string{"texts after"}
	for _, before := range operands[:place] {
		series = append(series, m.TextAt(before.Range()))
	}
	return strings.Join(series, " ")
}

// findPackedRanges finds each series in which one list's numbers start where another's
// end. If the items of one list kept their numbers there, the two lists could overlap.
func (m *Module) findPackedRanges() map[string]bool {
	packed := map[string]bool{}
	m.VisitAll(func(e Expression) {
		for _, operand := range operandsOf(e) {
			_, isSum := Unwrap(operand).(*hclsyntax.BinaryOpExpr)
			if (isSum || IsCallTo(e, "cidrsubnet", "cidrhost")) && m.isSize(operand) {
				packed[m.seriesOf(e, operand)] = true
			}
		}
	})
	delete(packed, "")
	return packed
}

// RunsAtDestroy reports whether a reference is read when its instance is destroyed.
// The CLI then allows nothing but self and each.key.
func (m *Member) RunsAtDestroy(site Site) bool {
	atDestroy := func(b *hclsyntax.Block) bool {
		when, ok := b.Body.Attributes["when"]
		return b.Type == "provisioner" && ok &&
			strings.Contains(hcl.ExprAsKeyword(when.Expr)+config.LiteralString(when.Expr), "destroy")
	}
	return slices.ContainsFunc(site.Parents, func(parent hclsyntax.Node) bool {
		b, ok := parent.(*hclsyntax.Block)
		return ok && (atDestroy(b) ||
			b.Type == "connection" && slices.Contains(m.Body.Blocks, b) && slices.ContainsFunc(m.Body.Blocks, atDestroy))
	})
}

// HasLabels reports whether the index goes into a name or an IP address.
func (f *Family) HasLabels() bool {
	return f.Numbering != nil && f.Numbering.Labels != nil || slices.ContainsFunc(f.Members, func(member *Member) bool {
		return slices.ContainsFunc(member.Indexes, func(s Site) bool { return f.Module.UseOf(s) == AsLabel })
	})
}
