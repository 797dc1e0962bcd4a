package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// A conversion is the work on one family. It declares each local when the first
// rewritten expression needs it.
type conversion struct {
	decision.Decision
	module *moduleRewrite
	// name is the name of the family's keyed_count, and the prefix of its locals' names.
	name string
	// covers is how many indexes have moved blocks.
	covers int
	// declared holds the reference to each local so far, by what it is for.
	declared  map[string]string
	locals    []declaredLocal
	resource  string
	slotsName string
}

type declaredLocal struct{ purpose, text string }

// familyLocals lists, in the order in which they are written, the locals that serve the
// whole family. The locals for single members follow them.
var familyLocals = []string{"size", "list", "items", "positions", "keys", "slots", "entries"}

// local returns the reference to a local, and declares it if need be.
func (c *conversion) local(purpose string, value func() string, names ...string) string {
	if c.declared[purpose] == "" {
		name := c.module.locals.take(names...)
		c.declared[purpose] = "local." + name
		text := name + " = " + value()
		c.locals = append(c.locals, declaredLocal{purpose, text})
	}
	return c.declared[purpose]
}

func (c *conversion) stem() string { return singular(c.name) }

// keys is the family's keys, in the items' order.
func (c *conversion) keys() string {
	if c.HasNames() && c.IsMap() {
		return "keys(" + c.itemsByKey() + ")"
	}
	return c.local("keys", func() string {
		if c.HasNames() {
			return c.namesInOrder()
		}
		return fmt.Sprintf("try(keyed_count.%s[0].keys, [])", c.name)
	}, c.stem()+"_keys", "all_"+c.stem()+"_keys")
}

// positions is key => the item's index now.
func (c *conversion) positions() string {
	return c.local("positions", func() string {
		if c.HasNames() {
			return "{ for i, key in " + c.keys() + " : key => i }"
		}
		return fmt.Sprintf("try(keyed_count.%s[0].positions, {})", c.name)
	}, c.stem()+"_positions")
}

// keysOf writes the keys that a member has now. There are none if it is switched off.
func (c *conversion) keysOf(member *facts.Member) string {
	if member.IsAlwaysOn() {
		return c.keys()
	}
	keys := c.keys()
	return c.local("keys of "+member.Address, func() string { return c.whenOn(member, keys, "[]") }, shortName(member.Block)+"_keys", "enabled_"+shortName(member.Block)+"_keys")
}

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

// size is how many keys the family needs: none if every member is off.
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
		return "max(\n" + strings.Join(sizes, ",\n") + ",\n)"
	}, c.stem()+"_count", c.stem()+"_key_count")
}

// whenOn writes a choice between two values, by whether a member is on.
func (c *conversion) whenOn(member *facts.Member, on, off string) string {
	var test string
	condition, whenOn, negated, isSwitch := facts.Switch(member.Repeat.Expr)
	if isSwitch && !c.Module.HasConditions(whenOn) {
		if test = c.module.render(condition); negated {
			on, off = off, on
		}
	} else if size, compound := c.sizeOf(member); compound {
		test, condition = "("+size+") > 0", member.Repeat.Expr
	} else {
		test, condition = size+" > 0", member.Repeat.Expr
	}
	return fmt.Sprintf("%s ? %s : %s", c.unmarked(test, condition), on, off)
}

// unmarked removes the sensitive mark from a condition that has one, since count accepts
// that and for_each does not. The plan has always shown whether there are instances.
func (c *conversion) unmarked(test string, from config.Expression) string {
	if c.Module.DependsOn(from, func(b *config.Block) bool { return facts.IsDeclared(b, "sensitive") }) {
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
		padding := c.Module.TextAt(hcl.Range{Filename: attribute.SrcRange.Filename, Start: attribute.NameRange.End, End: attribute.EqualsRange.Start})
		return "for_each" + strings.Repeat(" ", max(1, len(attribute.Name+padding)-len("for_each"))) + "= " + c.forEach(member)
	}}
}

func (c *conversion) forEach(member *facts.Member) string {
	var entries string
	switch {
	case c.HasNames():
		entries = c.itemsByKey()
	case member.HasCount():
		entries = c.positions()
	case member.IndexKeyed.HoldsItems && member.IsAlwaysOn():
		return c.local("entries", func() string {
			list := c.module.operand(c.List)
			key, i := unusedName(list, "key"), unusedName(list, "i")
			return fmt.Sprintf("{ for %s, %s in %s : %s => %s[%s] }", key, i, c.positions(), key, list, i)
		}, c.name+"_by_key")
	default:
		name := shortName(member.Block)
		return c.local("entries of "+member.Address, func() string {
			if member.IndexKeyed.IsSet {
				return c.whenOn(member, "{ for key, i in "+c.positions()+" : key => tostring(i) }", "{}")
			}
			old := c.local("old entries of "+member.Address, func() string { return c.module.render(member.Repeat.Expr) }, name+"_by_position")
			return fmt.Sprintf("{ for i, key in %s : key => %s[i] }", c.keysOf(member), old)
		}, name+"_by_key")
	}
	if member.IsAlwaysOn() {
		return entries
	}
	return c.whenOn(member, entries, "{}")
}

func (c *conversion) providerArgument() string {
	c.module.usesProvider = true
	if name := c.module.providerName(); name != "keyed" {
		return "provider = " + name + "\n"
	}
	return ""
}

// declareResource writes the keyed_count. With no items it has no instance, so that a
// caller who does not use the list sees nothing new in the plan.
func (c *conversion) declareResource() {
	if c.HasNames() {
		return
	}
	items, adopts := c.items(), ""
	if c.covers > 0 {
		adopts = fmt.Sprintf("adopts = %d\n", c.covers)
	}
	c.resource = fmt.Sprintf("# Gives each item a key that it keeps when others are added or removed.\nresource \"keyed_count\" %q {\n%scount = %s > 0 ? 1 : 0\n\n%sitems = %s\n}\n\n",
		c.name, c.providerArgument(), c.size(), adopts, items)
}

// declarations returns what goes above the family's first member.
func (c *conversion) declarations() string {
	var lines []string
	for _, purpose := range familyLocals {
		for _, l := range filter(c.locals, func(l declaredLocal) bool { return l.purpose == purpose }) {
			lines = append(lines, l.text)
		}
	}
	for _, l := range filter(c.locals, func(l declaredLocal) bool { return !slices.Contains(familyLocals, l.purpose) }) {
		lines = append(lines, l.text)
	}
	var locals string
	if len(lines) > 0 {
		locals = "locals {\n" + strings.Join(lines, "\n") + "\n}\n\n"
	}
	if c.HasNames() {
		return string(format([]byte(locals + c.resource)))
	}
	return string(format([]byte(c.resource + locals)))
}

func (c *conversion) keysAddress() string {
	if c.HasNames() {
		return c.itemsByKey()
	}
	return "keyed_count." + c.name
}
