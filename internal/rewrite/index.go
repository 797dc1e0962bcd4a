package rewrite

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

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
		default:
			number = c.positions() + "[each.key]"
		}
		if !member.HasCount() && !inText && (how != facts.AsLookup || !lookup.IsPlain()) {
			return "tostring(" + number + ")"
		}
		return number
	}})
}
