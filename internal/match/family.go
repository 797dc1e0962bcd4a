package match

import (
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A family is the collections of one scope that repeat over the same thing. They are
// each other's siblings. The plan does not hold the old configuration, so members must
// also have the same old keys and the same new keys.
type family struct {
	members []*collection
	// proved is set if the source shows that they make their keys in the same way.
	// A plan shows only that they refer to the same things.
	proved bool
}

func (s *scope) findFamilies() {
	type likeness struct{ source, oldKeys, newKeys string }
	families := map[likeness]*family{}
	keysOf := func(instances []*instance) string {
		texts := make([]string, len(instances))
		for i, in := range instances {
			texts[i] = originalKey(in)
		}
		slices.Sort(texts)
		return strings.Join(texts, "\x00")
	}
	for _, c := range s.collections {
		source := c.keySource()
		proved := source != ""
		if !proved {
			source = c.repeatsOver()
		}
		like := likeness{source, keysOf(c.olds), keysOf(c.news)}
		c.oldKeys, s.byOldKeys[like.oldKeys] = like.oldKeys, append(s.byOldKeys[like.oldKeys], c)
		if families[like] == nil {
			families[like] = &family{proved: proved}
		}
		c.family = families[like]
		c.family.members = append(c.family.members, c)
	}
}

// keySource describes how the source code makes the collection's keys. It is empty if
// the code is not available, or is not the code that the plan was made from.
func (c *collection) keySource() string {
	module, block := c.options.Source.Find(c.address)
	if block == nil || block.Argument("for_each") == nil {
		return ""
	}
	var written []string
	for _, traversal := range block.Argument("for_each").Variables() {
		written = append(written, strings.Join(facts.NamesIn(traversal), "."))
	}
	if !every(c.block.RepeatsOver, func(reference string) bool {
		return strings.Contains(reference, "[") ||
			slices.ContainsFunc(written, func(names string) bool { return plan.IsUnder(names, reference) })
	}) {
		return ""
	}
	return facts.Of(module).KeySource(block)
}

// repeatsOver names what the plan says that a collection repeats over. If that is
// another collection, or one of this provider's resources, it follows the chain to its
// start. For a block that repeats over a literal, it gives the block's own name.
func (c *collection) repeatsOver() string {
	over := c.block.RepeatsOver
	for range len(c.byName) {
		if over = slices.Compact(slices.Sorted(slices.Values(over))); len(over) == 0 {
			break
		}
		// Sorted, a block comes before its attributes.
		next := c.byName[over[0]]
		switch {
		case next == nil || !every(over, func(reference string) bool { return plan.IsUnder(reference, over[0]) }):
			return strings.Join(over, " ")
		case strings.HasPrefix(over[0], "keyed_") && len(next.block.RepeatsOver) == 0:
			c, over = next, next.block.Arguments["keys"]
		case len(over) == 1:
			c, over = next, next.block.RepeatsOver
		default:
			return strings.Join(over, " ")
		}
	}
	return c.name()
}
