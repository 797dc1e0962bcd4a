package rewrite

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// items writes keyed_count's items.
func (c *conversion) items() string {
	f := c.Family
	var texts []string
	for _, part := range f.Parts {
		texts = append(texts, f.Module.Text(part))
	}
	i, item := unusedName(strings.Join(texts, " "), "i"), unusedName(strings.Join(texts, " "), "item")
	names, attributes := namer{}, []string{}
	add := func(from config.Expression, value string) {
		attributes = append(attributes, names.take(nameIn(f.Module, from))+" = "+value)
	}
	var loop string
	switch {
	case f.List == nil:
		loop = i + " in range(" + c.size() + ")"
	case len(f.Parts) == 0:
		return c.elements()
	default:
		loop = fmt.Sprintf("%s, %s in %s", i, item, c.elements())
		add(f.List, item)
	}
	// A list may be shorter than the others, or be read only under some condition.
	for _, part := range f.Parts {
		add(part, "try("+c.module.renderWithIndex(part, i)+", null)")
	}
	if len(attributes) == 0 {
		for _, list := range f.Module.ListsCounted(f.Size) {
			add(list, fmt.Sprintf("try(%s[%s], null)", c.module.operand(list), i))
		}
	}
	if len(attributes) == 1 {
		_, value, _ := strings.Cut(attributes[0], " = ")
		return fmt.Sprintf("[for %s : %s]", loop, value)
	}
	return fmt.Sprintf("[for %s : {\n%s\n}]", loop, strings.Join(attributes, "\n"))
}

// elements writes what the family counts as a list.
func (c *conversion) elements() string {
	f, list := c.Family, c.module.operand(c.List)
	switch {
	case f.IsMap():
		return "keys(" + c.module.render(c.List) + ")"
	case f.Module.ShapeOf(f.List) == facts.List || f.AnyLookup(func(l facts.Lookup) bool { return f.IsList(l.Collection) }):
		return list
	default:
		return "[for item in " + list + " : item]"
	}
}
