package rewrite

import (
	"fmt"
	"slices"
	"strings"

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
	// declared holds the reference to each local so far, by what it is for. uses counts how
	// often each is asked for, and expectedUses has that count from an earlier pass.
	declared           map[string]string
	uses, expectedUses map[string]int
	locals             []declaredLocal
	resources          []declaredResource
	slotsName          string
}

type declaredResource struct{ comment, text string }

type declaredLocal struct{ purpose, text string }

// familyLocals lists, in the order in which they are written, the locals that serve the
// whole family. The locals for single members follow them.
var familyLocals = []string{"retired", "size", "list", "items", "positions", "keys", "slots", "entries"}

// local is keptLocal, but returns the value itself if that is short and nothing else uses it.
func (c *conversion) local(purpose string, value func() string, names ...string) string {
	if c.uses[purpose]++; c.expectedUses[purpose] == 1 && c.declared[purpose] == "" {
		// A call to the provider is made once for each instance unless it is in a local.
		text := value()
		if !strings.Contains(text, "provider::") && !strings.Contains(text, "\n") {
			return text
		}
		value = func() string { return text }
	}
	return c.keptLocal(purpose, value, names...)
}

// keptLocal returns the reference to a local, and declares it if need be.
func (c *conversion) keptLocal(purpose string, value func() string, names ...string) string {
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
	names := []string{c.stem() + "_keys", "all_" + c.stem() + "_keys"}
	switch {
	case c.HasNames() && (c.IsMap() || c.To == decision.Plain && c.Paths == nil):
		return c.keysInOrder()
	case c.HasNames():
		return c.local("keys", c.keysInOrder, names...)
	case c.To == decision.Fleet:
		return c.keptLocal("keys", func() string {
			return `formatlist("%d", range(` + c.unmarked(c.size(), c.Size) + "))"
		}, names...)
	}
	// Until keyed_count exists, as in a refresh before the upgrade, each key is its index.
	return c.keptLocal("keys", func() string {
		return fmt.Sprintf(`try(keyed_count.%s[0].keys, formatlist("%%d", range(%d)))`,
			c.name, min(longestRange, max(c.covers, c.Longest, mostIndexes)))
	}, names...)
}

// positions is key => the item's index now. Each instance reads it, so it is always a local.
func (c *conversion) positions() string {
	if c.To == decision.Fleet {
		return c.keptLocal("positions", c.fleetNumbers, c.stem()+"_numbers")
	}
	return c.keptLocal("positions", func() string {
		if c.HasNames() {
			return c.positionsOfNames()
		}
		return fmt.Sprintf("try(keyed_count.%s[0].positions, {})", c.name)
	}, c.stem()+"_positions", "all_"+c.stem()+"_positions")
}

func (c *conversion) providerArgument() string {
	c.module.usesProvider = true
	if name := c.module.providerName(); name != "keyed" {
		return "provider = " + name + "\n"
	}
	return ""
}

// localLines returns the family's locals.
func (c *conversion) localLines() (lines []string) {
	for _, purpose := range familyLocals {
		for _, l := range filter(c.locals, func(l declaredLocal) bool { return l.purpose == purpose }) {
			lines = append(lines, l.text)
		}
	}
	for _, l := range filter(c.locals, func(l declaredLocal) bool { return !slices.Contains(familyLocals, l.purpose) }) {
		lines = append(lines, l.text)
	}
	return lines
}

// source names what the family takes its keys from.
func (c *conversion) source() string {
	switch {
	case c.To == decision.Numbers:
		return "keyed_count." + c.name
	case c.To == decision.Fleet:
		return c.declared["positions"] + ", less " + c.declared["retired"]
	case facts.Spelling(c.List) == nil:
		return "its list"
	}
	return strings.Join(facts.Spelling(c.List), ".")
}
