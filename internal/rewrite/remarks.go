package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// remarks lists what still changes when an item changes position.
func (c *conversion) remarks() []Remark {
	var remarks []Remark
	add := func(at hcl.Range, text string) {
		if !slices.ContainsFunc(remarks, func(r Remark) bool { return r.Text == text }) {
			remarks = append(remarks, Remark{message.Visible(at.Filename), at.Start.Line, text})
		}
	}
	for _, site := range c.triggers {
		add(site.SrcRange, "replace_triggered_by now names one key of "+c.keysAddress()+", so correct it before you delete that item")
	}
	var lists []string
	var firstList hcl.Range
	for _, member := range c.Members {
		for _, site := range filter(config.Sites(member.Body), member.IsIndex) {
			if argument, _ := site.Argument(); c.module.useOf(site) == asPosition && !runsAtDestroy(member, site) {
				add(site.SrcRange, fmt.Sprintf("%s of %s is computed from the item's position", argument, member.Address))
			}
		}
		for _, lookup := range member.Lookups {
			if name := c.otherListIn(lookup); name != "" && !slices.Contains(lists, name) {
				if lists = append(lists, name); len(lists) == 1 {
					firstList = lookup.Range()
				}
			}
		}
	}
	if len(lists) > 1 || len(lists) == 1 && c.List != nil {
		add(firstList, fmt.Sprintf("%s %s read by position, so edit the lists together", message.List(lists), message.Plural(len(lists), "is", "are")))
	}
	return remarks
}

// otherListIn names the input that a lookup reads, unless that is the counted list or
// is made from it.
func (c *conversion) otherListIn(lookup config.IndexLookup) string {
	sites := config.Sites(lookup.Collection)
	if len(sites) == 0 {
		return "a list in the code"
	}
	names := sites[0].Names()
	isCounted := slices.ContainsFunc(sites, func(s config.Site) bool { return c.isList(s.ScopeTraversalExpr) })
	if len(names) < 2 || isCounted || names[0] != "var" && (names[0] != "local" || c.isDerived(lookup.Collection)) {
		return ""
	}
	return strings.Join(names, ".")
}

// isDerived reports whether a list is made from resources, or from an input that the
// counted list is made from too.
func (c *conversion) isDerived(list config.Expression) bool {
	return c.Module.DependsOn(list, func(b *config.Block) bool {
		isCollection := b.Type == "variable" && !c.Module.VariableType(b.Address).IsPrimitiveType()
		return b.HasState() || isCollection && c.List != nil && c.Module.DependsOn(c.List, func(source *config.Block) bool { return source == b }, nil)
	}, nil)
}
