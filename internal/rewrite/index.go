package rewrite

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// indexReplacements rewrites count.index, or the each.key that was a position.
func (c *conversion) indexReplacements(member *facts.Member, site facts.Site) []replacement {
	var choices []replacement
	if c.HasNames() {
		choices = c.itemReplacements(member, site)
	}
	return append(choices, replacement{site.SrcRange, func() string {
		how := c.module.UseOf(site)
		_, inText := site.Parent(0).(*hclsyntax.TemplateExpr)
		lookup, _ := facts.LookupAround(site)
		var number string
		switch {
		case c.To == decision.Fleet && !member.RunsAtDestroy(site):
			return "each.value"
		case how == facts.AsLookup && c.Reading.PicksFromPool(lookup):
			return "each.key"
		case !c.HasNames() && (how == facts.AsLabel || member.RunsAtDestroy(site)):
			if inText || !member.HasCount() {
				return "each.key"
			}
			number = "tonumber(each.key)"
		case how == facts.AsLabel:
			number = c.slots() + "[each.key]"
		case !c.HasNames() && member.HasCount():
			number = "each.value"
		case c.isListOfKeys() && facts.PlainNames(c.List) != nil && member.HasCount():
			number = "index(" + c.module.render(c.List) + ", each.value)"
		default:
			number = c.positions() + "[each.key]"
		}
		if !member.HasCount() && (how != facts.AsLookup || !lookup.IsPlain()) {
			return asText(number, site)
		}
		return number
	}})
}

// asText writes a number in place of a key, which was a string. Text and arithmetic convert
// it by themselves.
func asText(number string, site facts.Site) string {
	switch parent := site.Parent(0).(type) {
	case *hclsyntax.TemplateExpr:
		return number
	case *hclsyntax.BinaryOpExpr:
		if parent.Op.Type == cty.Number {
			return number
		}
	}
	return "tostring(" + number + ")"
}
