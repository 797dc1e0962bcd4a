package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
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
	for _, file := range c.Module.Files {
		for _, site := range c.Module.Sites(file.Body) {
			if c.module.convertedBy[c.Module.Target(site.Ref)] == c && isFixedTrigger(site) {
				add(site.SrcRange, "replace_triggered_by now names one key of "+c.keysAddress()+", so correct it before you delete that item")
			}
		}
	}
	var lists []string
	var firstList hcl.Range
	for _, member := range c.Members {
		for _, site := range member.Indexes {
			if argument, _ := site.Argument(); c.module.UseOf(site) == facts.AsPosition && !member.RunsAtDestroy(site) {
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
func (c *conversion) otherListIn(lookup facts.Lookup) string {
	sites := c.Module.Sites(lookup.Collection)
	if len(sites) == 0 {
		return "a list in the code"
	}
	isCounted := slices.ContainsFunc(sites, func(s facts.Site) bool { return c.IsList(s.ScopeTraversalExpr) })
	if kind := sites[0].Kind; isCounted || kind != facts.ToVariable && (kind != facts.ToLocal || c.isDerived(lookup.Collection)) {
		return ""
	}
	return strings.Join(sites[0].Names(), ".")
}

// isDerived reports whether a list is made from resources, or from an input that the
// counted list is made from too.
func (c *conversion) isDerived(list config.Expression) bool {
	return c.Module.DependsOn(list, func(b *config.Block) bool {
		isCollection := b.Type == "variable" && !c.Module.VariableType(b.Address).IsPrimitiveType()
		return b.HasState() || isCollection && c.List != nil && c.Module.DependsOn(c.List, func(source *config.Block) bool { return source == b })
	})
}
