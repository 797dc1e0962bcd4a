package rewrite

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// sizeOf writes how many instances a member had under count.
func (c *conversion) sizeOf(member *facts.Member) (text string, compound bool) {
	switch {
	case member.HasCount():
		count := facts.Unwrap(member.Repeat.Expr)
		return c.module.render(count), isCompound(count)
	case len(member.Conditions) == 0:
		return "length(" + c.module.render(c.List) + ")", false
	default:
		return "length(" + c.module.render(member.Repeat.Expr) + ")", false
	}
}

// size is how many keys the family needs: none if every member is off. It may be compound.
func (c *conversion) size() string {
	if text, compound := c.sizeOf(c.Widest[0]); len(c.Widest) == 1 && !compound {
		return text
	}
	return c.local("size", func() string {
		var sizes []string
		for _, member := range c.Widest {
			text, _ := c.sizeOf(member)
			sizes = append(sizes, text)
		}
		if len(sizes) == 1 {
			return sizes[0]
		}
		if line := strings.Join(sizes, ", "); len(line) <= longestLine {
			return "max(" + line + ")"
		}
		return "max(\n" + strings.Join(sizes, ",\n") + ",\n)"
	}, c.stem()+"_count", c.stem()+"_key_count")
}

// sizeWhenOn is size, for where some member is known to be on.
func (c *conversion) sizeWhenOn() string {
	if name := c.Widest[0].SizeName; name != "" && len(c.Widest) == 1 {
		return "local." + name
	}
	for _, member := range c.Members {
		if member.SizeName != "" && c.Module.Locals[member.SizeName] == c.Size {
			return "local." + member.SizeName
		}
	}
	if c.List != nil {
		return "length(" + c.module.render(c.List) + ")"
	}
	return c.module.render(c.Size)
}

// whenOn writes a choice between two values, by whether a member is on.
func (c *conversion) whenOn(member *facts.Member, on, off string) string {
	test, negated := c.isOn(member)
	if negated {
		on, off = off, on
	}
	return fmt.Sprintf("%s ? %s : %s", test, on, off)
}

// isOn writes whether a member is on, or if negated is set, whether it is off.
func (c *conversion) isOn(member *facts.Member) (test string, negated bool) {
	if condition, whenOn, negated, isSwitch := facts.Switch(member.Repeat.Expr); isSwitch &&
		!c.Module.HasConditions(whenOn) {
		return c.unmarked(c.module.render(condition), condition), negated
	}
	size, compound := c.sizeOf(member)
	if compound {
		size = "(" + size + ")"
	}
	return c.unmarked(size+" > 0", member.Repeat.Expr), false
}

// unmarked removes the sensitive mark from a condition that may have one, since count
// accepts that and for_each does not. The plan has always shown whether there are instances.
func (c *conversion) unmarked(test string, from config.Expression) string {
	if c.Module.MayBeSensitive(from) {
		return "nonsensitive(sensitive(" + test + "))"
	}
	return test
}

// repeatReplacement turns count into for_each.
func (c *conversion) repeatReplacement(member *facts.Member) replacement {
	attribute := member.Repeat
	return replacement{attribute.SrcRange, func() string {
		if !member.HasCount() && member.Follows() {
			return c.Module.TextAt(attribute.SrcRange)
		}
		padding := c.Module.TextAt(hcl.Range{
			Filename: attribute.SrcRange.Filename, Start: attribute.NameRange.End, End: attribute.EqualsRange.Start,
		})
		return "for_each" + strings.Repeat(" ", max(1, len(attribute.Name+padding)-len("for_each"))) +
			"= " + c.forEach(member)
	}}
}

func (c *conversion) forEach(member *facts.Member) string {
	var entries string
	switch {
	case c.isSet():
		entries = "toset(" + c.module.render(c.List) + ")"
		if len(member.Conditions) > 0 {
			return c.whenOn(member, entries, "[]")
		}
		return entries
	case c.HasNames():
		entries = c.itemsByKey()
	case member.HasCount():
		entries = c.positions()
	case member.IndexKeyed.HoldsItems && member.IsAlwaysOn():
		return c.keptLocal("entries", func() string {
			list := c.module.operand(c.List)
			key, i := unusedName(list, "key"), unusedName(list, "i")
			return fmt.Sprintf("{ for %s, %s in %s : %s => %s[%s] }", key, i, c.positions(), key, list, i)
		}, c.name+"_by_key")
	default:
		name := shortName(member.Block)
		return c.keptLocal("entries of "+member.Address, func() string {
			if member.IndexKeyed.IsSet {
				return c.whenOn(member, "{ for key, i in "+c.positions()+" : key => tostring(i) }", "{}")
			}
			old := c.keptLocal("old entries of "+member.Address,
				func() string { return c.module.render(member.Repeat.Expr) }, name+"_by_position")
			return fmt.Sprintf("{ for i, value in %s : %s[i] => value }", old, c.keys())
		}, name+"_by_key")
	}
	if member.IsAlwaysOn() && (c.Literal == nil || len(member.Conditions) == 0) {
		return entries
	}
	if !c.HasNames() || c.Module.HasUniformType(c.List) || c.isListOfKeys() {
		return c.whenOn(member, entries, "{}")
	}
	// A conditional would convert the items to one type.
	test, negated := c.isOn(member)
	if negated {
		test = "!(" + test + ")"
	}
	return fmt.Sprintf("{ for %s, %s in %s : %[1]s => %[2]s if %[4]s }",
		unusedName(test, "key"), unusedName(test, "item"), entries, test)
}
