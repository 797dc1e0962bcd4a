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

// longestRange is the most numbers that the CLI's range gives.
const longestRange = 1024

// keys is the family's keys, in the items' order. A member may lack instances for some.
func (c *conversion) keys() string {
	if c.HasNames() && c.IsMap() {
		return "keys(" + c.itemsByKey() + ")"
	}
	return c.local("keys", func() string {
		if c.HasNames() {
			return c.namesInOrder()
		}
		// Until keyed_count exists, as in a refresh before the upgrade, each key is its index.
		return fmt.Sprintf(`try(keyed_count.%s[0].keys, formatlist("%%d", range(%d)))`, c.name, min(longestRange, max(c.covers, c.Longest, mostIndexes)))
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
	test, negated := c.isOn(member)
	if negated {
		on, off = off, on
	}
	return fmt.Sprintf("%s ? %s : %s", test, on, off)
}

// isOn writes whether a member is on, or if negated is set, whether it is off.
func (c *conversion) isOn(member *facts.Member) (test string, negated bool) {
	if condition, whenOn, negated, isSwitch := facts.Switch(member.Repeat.Expr); isSwitch && !c.Module.HasConditions(whenOn) {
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
			return fmt.Sprintf("{ for i, value in %s : %s[i] => value }", old, c.keys())
		}, name+"_by_key")
	}
	if member.IsAlwaysOn() {
		return entries
	}
	if !c.HasNames() || c.Module.HasUniformType(c.List) {
		return c.whenOn(member, entries, "{}")
	}
	// A conditional would convert the items to one type.
	test, negated := c.isOn(member)
	if negated {
		test = "!(" + test + ")"
	}
	return fmt.Sprintf("{ for %s, %s in %s : %[1]s => %[2]s if %[4]s }", unusedName(test, "key"), unusedName(test, "item"), entries, test)
}

func (c *conversion) providerArgument() string {
	c.module.usesProvider = true
	if name := c.module.providerName(); name != "keyed" {
		return "provider = " + name + "\n"
	}
	return ""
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
