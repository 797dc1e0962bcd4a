package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// shiftOf describes the shift of an old instance to its match's key. An instance that
// was matched through another block is named after its leader in that block.
func (c *collection) shiftOf(old *instance) Shift {
	shift := Shift{From: old.address(), To: old.matched().address(), Evidence: old.match.evidence}
	displaced := old.matched().sameAddress
	shift.InPlace = displaced != nil && !displaced.does(plan.Replace, plan.Destroy)
	for old.match.leader != nil && old.match.leader.match != nil {
		old = old.match.leader
	}
	c, displaced = old.collection, old.matched().sameAddress
	if rule := c.ruleName(old); rule != "" {
		shift.Identity, shift.Replaces = rule, c.ruleName(displaced)
	} else if attributes := c.namingOf(old); len(attributes) > 0 {
		shift.Identity, shift.Replaces = c.valuesAt(old, attributes), c.valuesAt(displaced, attributes)
	}
	return shift
}

// namingOf picks the attributes that name a shifted instance in a message, from those
// whose values move with it. It prefers one unique, name-like value, and otherwise takes
// several.
func (c *collection) namingOf(old *instance) []*attribute {
	const mostShown = 3
	t, in := c.table(), old.matched()
	taken := filter(t.rows[in], func(f feature) bool {
		return t.has(old, f) && len(t.olds.holders[f]) < max(2, len(c.olds)) &&
			(in.sameAddress == nil || !t.has(in.sameAddress, f) || len(t.olds.holders[f]) > 1)
	})
	score := func(f feature) int {
		points := int(f.rank())
		if len(t.olds.holders[f]) == 1 {
			points += int(nameRank)
			if !c.plan.Secrets.In(f.value) {
				points += int(nameRank)
			}
		}
		// A subnet is better known by its range than by its zone.
		if points *= 2; numbersIn(f.value).isAddress {
			points++
		}
		return points
	}
	scores := map[feature]int{}
	for _, f := range taken {
		scores[f] = score(f)
	}
	slices.SortStableFunc(taken, func(a, b feature) int { return scores[b] - scores[a] })
	var attributes []*attribute
	for i, f := range taken[:min(len(taken), mostShown)] {
		if attributes = append(attributes, f.attribute); t.olds.only(taken[:i+1]...) == old &&
			(i > 0 || f.rank() > settingRank) {
			break
		}
	}
	return attributes
}

func (c *collection) valuesAt(in *instance, attributes []*attribute) string {
	var values []string
	for _, a := range attributes {
		if value := c.table().at(in, a); value != "" {
			values = append(values, value)
		}
	}
	return c.quoteAll(values, strings.Join(values, ", "))
}

// quoteAll quotes a text that is made of values, unless one of those is secret.
func (c *collection) quoteAll(values []string, text string) string {
	switch {
	case text == "":
		return ""
	case slices.ContainsFunc(values, c.plan.Secrets.In):
		return plan.Masked
	default:
		return c.plan.Secrets.Quote(text)
	}
}

// ruleName describes a firewall rule that has no name by what it allows, as in "443/tcp
// from 10.0.0.0/8". It is empty for anything else.
func (c *collection) ruleName(in *instance) string {
	var ports, ranges []string
	var protocol string
	direction := " from "
	for _, f := range c.table().rows[in] {
		switch {
		case f.attribute.isOwnName && !f.attribute.followsPosition && len(c.table().olds.holders[f]) == 1:
			return ""
		case f.attribute.isPort:
			ports = append(ports, f.value)
		case strings.HasSuffix(f.attribute.path, "protocol"):
			protocol = cmp.Or(protocol, f.value)
		case numbersIn(f.value).isAddress:
			ranges = append(ranges, f.value)
		case f.value == "egress" || f.attribute.path == "egress" && f.value == "true":
			direction = " to "
		}
	}
	if len(ports) == 0 || protocol == "" && len(ranges) == 0 {
		return ""
	}
	name := strings.TrimSuffix(strings.Join(slices.Compact(slices.Clone(ports)), "-")+"/"+protocol, "/")
	if len(ranges) > 0 {
		name += direction + strings.Join(ranges, ", ")
	}
	return c.quoteAll(slices.Concat(ports, ranges, []string{protocol}), name)
}
