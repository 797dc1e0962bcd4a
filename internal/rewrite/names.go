package rewrite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// list writes what the family counts over. While every member is switched off it gives
// an empty collection, since the real one may then be null.
func (c *conversion) list() string {
	list, empty := c.module.operand(c.List), "[]"
	if c.IsMap() {
		empty = "{}"
	}
	if len(c.Widest[0].Conditions) == 0 || c.Literal != nil {
		return list
	}
	return c.keptLocal("list", func() string {
		whenOn := func(on, off string) string {
			return fmt.Sprintf("%s ? %s : %s", c.unmarked(c.size()+" > 0", c.Size), on, off)
		}
		if len(c.Widest) == 1 {
			whenOn = func(on, off string) string { return c.whenOn(c.Widest[0], on, off) }
		}
		// A conditional would convert the items to one type, so it chooses only their keys.
		switch i := unusedName(list, "i"); {
		case c.Module.HasUniformType(c.List):
			return whenOn(list, empty)
		case c.IsMap():
			return fmt.Sprintf("{ for %s in (%s) : %[1]s => %[3]s[%[1]s] }",
				unusedName(list, "key"), whenOn("keys("+list+")", "[]"), list)
		default:
			return fmt.Sprintf("[for %s in range(%s) : %s[%[1]s]]", i, whenOn("length("+list+")", "0"), list)
		}
	}, "enabled_"+c.name)
}

func (c *conversion) function(name string) string {
	c.module.usesProvider = true
	c.module.needs(providerFunctions)
	return "provider::" + c.module.providerName() + "::" + name
}

// itemsByKey writes the map of key => item that for_each takes.
func (c *conversion) itemsByKey() string {
	if c.IsMap() {
		return c.list()
	}
	return c.local("items", func() string {
		switch item := c.itemName(); {
		case c.To == decision.Plain:
			return fmt.Sprintf("{ for %s in %s : %s => %s }", item, c.list(), c.keyOf(item), item)
		case c.HasSecrets:
			// One sensitive value would mark the whole result of keyed_set.
			return fmt.Sprintf("zipmap(%s, %s)", c.keys(), c.list())
		default:
			return c.function("keyed_set") + "(" + c.list() + c.spec() + ")"
		}
	}, c.name, c.name+"_by_key")
}

// isSet reports whether the family's items are literal strings, so that toset gives its keys.
func (c *conversion) isSet() bool { return c.isListOfKeys() && !c.HasNumbers }

// isListOfKeys reports whether the family counts a literal list in which each item is its own key.
func (c *conversion) isListOfKeys() bool { return c.Literal != nil && c.Paths == nil && !c.IsMap() }

func (c *conversion) positionsOfNames() string {
	return "{ for i, key in " + c.keys() + " : key => i }"
}

func (c *conversion) keysInOrder() string {
	item, paths := c.itemName(), c.Paths
	switch {
	case c.IsMap():
		return "keys(" + c.list() + ")"
	case c.To == decision.Plain && len(paths) == 0 && c.HasNumbers:
		return `formatlist("%s", ` + c.list() + ")"
	case c.To == decision.Plain && len(paths) == 0:
		return c.list()
	case c.To == decision.Plain:
		return fmt.Sprintf("[for %s in %s : %s]", item, c.list(), c.textOfKey(item))
	case c.HasSecrets && len(paths) == 1:
		return fmt.Sprintf("%s(%s)", c.function("stable_keys"), c.partsOf(c.list() + "[*]")[0])
	case c.HasSecrets:
		return fmt.Sprintf("%s([for %s in %s : [%s]])",
			c.function("stable_keys"), item, c.list(), strings.Join(c.partsOf(item), ", "))
	default:
		return c.function("stable_keys") + "(" + c.list() + c.spec() + ")"
	}
}

// itemName is what a loop calls an item: user for admin_users.
func (c *conversion) itemName() string {
	name := c.stem()[strings.LastIndexByte(c.stem(), '_')+1:]
	isReserved := slices.Contains([]string{"var", "local", "each", "if", "in", "for", "null", "true", "false"}, name)
	if c.stem() == c.name || isReserved || !hclsyntax.ValidIdentifier(name) {
		return "item"
	}
	return name
}

func (c *conversion) spec() string {
	switch quoted := message.QuoteAll(c.partsOf("")); len(quoted) {
	case 0:
		return ""
	case 1:
		return ", " + quoted[0]
	default:
		return ", [" + strings.Join(quoted, ", ") + "]"
	}
}

// textOfKey is keyOf, as a string even if the attribute is a number.
func (c *conversion) textOfKey(item string) string {
	if c.HasNumbers && len(c.Paths) == 1 {
		return "tostring(" + c.keyOf(item) + ")"
	}
	return c.keyOf(item)
}

// keyOf writes an item's key without the provider.
func (c *conversion) keyOf(item string) string {
	switch parts := c.partsOf(item); len(parts) {
	case 0:
		return item
	case 1:
		return parts[0]
	default:
		return `"${` + strings.Join(parts, "}/${") + `}"`
	}
}

// partsOf writes each part of an item's key. With no item, it writes their paths.
func (c *conversion) partsOf(item string) (parts []string) {
	for _, path := range c.Paths {
		parts = append(parts, strings.TrimPrefix(item+facts.Part{Path: strings.Split(path, ".")}.Steps(), "."))
	}
	return parts
}

// itemReplacements turns a lookup of the instance's own item into each.value.
func (c *conversion) itemReplacements(member *facts.Member, site facts.Site) []replacement {
	lookup, ok := facts.LookupAround(site)
	if !ok || !lookup.IsPlain() {
		return nil
	}
	value := func() string {
		if member.HasCount() || member.Leader == nil {
			return "each.value"
		}
		if c.isSet() {
			return "each.key"
		}
		return c.itemsByKey() + "[each.key]"
	}
	switch {
	case !c.IsMap() && c.IsList(lookup.Collection), c.IsListIn(lookup.Collection, "values"):
		return []replacement{{lookup.Range(), value}}
	case !c.IsListIn(lookup.Collection, "keys"):
		return nil
	}
	choices := []replacement{{lookup.Range(), func() string { return "each.key" }}}
	if outer, ok := site.Parent(lookup.Level + 1).(*hclsyntax.IndexExpr); ok && c.IsList(outer.Collection) {
		choices = slices.Insert(choices, 0, replacement{outer.Range(), value})
	}
	return choices
}

// slots is key => the number that labels the item.
func (c *conversion) slots() string {
	if c.To == decision.Plain {
		return c.positions()
	}
	return c.keptLocal("slots", func() string {
		c.slotsName = c.name
		count, result := "", "keyed_slots."+c.name+".slots"
		if c.SometimesEmpty {
			count, result = "count = length("+c.keys()+") > 0 ? 1 : 0\n", "try(keyed_slots."+c.name+"[0].slots, {})"
		}
		c.declare("keyed_slots", c.name, count+"keys = "+c.keys()+"\n",
			"keyed_slots gives each item a number that it keeps when others are added or removed.")
		return result
	}, c.stem()+"_slots")
}

func (c *conversion) importSlots(s SlotsImport) string {
	to := s.Module.Child(address.Step{Type: plan.Slots, Name: c.slotsName})
	if c.SometimesEmpty {
		to = to.WithKey(address.Index(0))
	}
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(s.Indexes)) {
		entries = append(entries, fmt.Sprintf("%s = %d", message.Quote(key), s.Indexes[key]))
	}
	return fmt.Sprintf("import {\n  to = %s\n  id = jsonencode({ %s })\n}\n", to, strings.Join(entries, ", "))
}
