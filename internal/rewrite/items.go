package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// declareResource writes the keyed_count. With no items it has no instance, so that a
// caller who does not use the list sees nothing new in the plan.
func (c *conversion) declareResource() {
	if c.To != decision.Numbers {
		return
	}
	arguments := "items = " + c.items() + "\n"
	if c.covers > 0 && c.FixedSize() < 0 {
		arguments = fmt.Sprintf("adopts = %d\n", c.covers) + arguments
	}
	if c.Reading.IsAnonymous {
		arguments += "anonymous = true\n"
	}
	c.declare("keyed_count", c.name, arguments+c.checks(false),
		"keyed_count gives each item a key that it keeps when others are added or removed.")
	if checks := c.checks(true); checks != "" {
		c.declare("keyed_count", c.module.resources.take(c.stem()+"_lists"),
			fmt.Sprintf("items = keyed_count.%s[0].keys\n%s", c.name, checks),
			"This one only checks lists. It is apart so that blocks which do not read them do not depend on them.")
	}
}

// declare adds a resource of this provider. A keyed_count has an instance only while there are items.
func (c *conversion) declare(kind, name, arguments, comment string) {
	if kind == "keyed_count" {
		arguments = "count = min(1, " + c.size() + ")\n" + arguments
	}
	c.resources = append(c.resources,
		declaredResource{comment, fmt.Sprintf("resource %q %q {\n%s%s}\n\n", kind, name, c.providerArgument(), arguments)})
}

// items writes the identity of each item.
func (c *conversion) items() string {
	columns, text := c.Reading.Items, ""
	if c.List != nil && len(columns) == 1 && columns[0].List == c.List && !c.IsNumberedMap() {
		text = c.partsOfList(columns[0])
	} else {
		text = c.byIndex(columns)
	}
	if c.Reading.IsMasked {
		return "sensitive(" + text + ")"
	}
	return text
}

// partsOfList writes some parts of each element of what the family counts.
func (c *conversion) partsOfList(column facts.Column) string {
	list, only := column.List, column.Parts[0]
	if arguments, ok := config.CallTo(list, "nonsensitive"); ok {
		list = arguments[0]
	}
	if c.IsMap() {
		return "keys(" + c.module.render(list) + ")"
	}
	isList := c.Module.ShapeOf(list) == facts.List || len(column.Lookups) > 0
	switch isOne := isList && len(column.Parts) == 1; {
	case isOne && len(only.Path) == 0:
		return c.module.operand(list)
	case isOne && !only.IsOptional:
		return c.module.operand(list) + "[*]" + only.Steps()
	}
	item := c.itemName()
	return fmt.Sprintf("[for %s in %s : %s]", item, c.module.operand(list), tuple(partsOf(item, column.Parts, false)))
}

// byIndex writes, for each position, some parts of what the members read there.
func (c *conversion) byIndex(columns []facts.Column) string {
	var texts, values []string
	for _, column := range columns {
		texts = append(texts, c.Module.Text(column.List))
	}
	i := unusedName(strings.Join(texts, " "), "i")
	for _, column := range columns {
		entry := fmt.Sprintf("%s[%s]", c.module.operand(column.List), i)
		if column.Entry != nil {
			entry = c.module.renderWithIndex(column.Entry, i)
		}
		values = append(values, partsOf(entry, column.Parts, !column.IsRequired)...)
	}
	return fmt.Sprintf("[for %s in range(%s) : %s]", i, c.sizeWhenOn(), tuple(values))
}

// partsOf writes the parts of an entry. Many attributes, some optional, become one loop over
// their names.
func partsOf(entry string, parts []facts.Part, mayBeAbsent bool) (values []string) {
	var attributes []string
	for _, part := range parts {
		if values = append(values, orNull(entry+part.Steps(), part.IsOptional || mayBeAbsent)); len(part.Path) == 1 {
			attributes = append(attributes, message.Quote(part.Path[0]))
		}
	}
	if len(parts) < 4 || len(attributes) < len(parts) ||
		!slices.ContainsFunc(parts, func(p facts.Part) bool { return p.IsOptional }) {
		return values
	}
	name := unusedName(entry, "name")
	return []string{fmt.Sprintf("[for %s in [%s] : try(%s[%[1]s], null)]", name, strings.Join(attributes, ", "), entry)}
}

func orNull(value string, mayFail bool) string {
	if mayFail {
		return "try(" + value + ", null)"
	}
	return value
}

// longestLine is how much of a collection is written on one line.
const longestLine = 120

// tuple writes several values as one, on one line if that is short.
func tuple(values []string) string {
	switch line := strings.Join(values, ", "); {
	case len(values) == 1:
		return line
	case len(line) <= longestLine:
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(values, ",\n") + ",\n]"
}

// checks writes parallel and pools: for the lists that every member depends on, or with
// apart set, for the others.
func (c *conversion) checks(apart bool) string {
	write := func(argument string, columns []facts.Column, value func(facts.Column) string) string {
		names, entries := namer{}, []string{}
		for _, column := range filter(columns, func(column facts.Column) bool { return column.AddsDependency == apart }) {
			entries = append(entries, names.take(nameIn(c.Module, column.List))+" = "+value(column))
		}
		switch line := strings.Join(entries, ", "); {
		case line == "":
			return ""
		case len(entries) == 1 || len(line) <= longestLine && !strings.Contains(line, "\n"):
			return argument + " = { " + line + " }\n"
		}
		return argument + " = {\n" + strings.Join(entries, "\n") + "\n}\n"
	}
	return write("parallel", c.Reading.Parallel, c.parallelList) + write("pools", c.Reading.Pools, c.wholeList)
}

// parallelList writes a list as it is if keyed_count would read it as the members do. A
// secret is cut to the entries that they read.
func (c *conversion) parallelList(column facts.Column) string {
	wraps := slices.ContainsFunc(column.Lookups, facts.Lookup.GoesRound)
	if column.HasSecrets() || !wraps && !column.IsRequired {
		return c.byIndex([]facts.Column{column})
	}
	return c.wholeList(column)
}

func (c *conversion) wholeList(column facts.Column) string {
	list := c.module.operand(column.List)
	if len(column.Parts[0].Path) == 0 {
		isName := len(facts.PlainNames(column.List)) == 2
		return orNull(list, !isName && !column.IsRequired)
	}
	return orNull(fmt.Sprintf("[for entry in %s : %s]", list, tuple(partsOf("entry", column.Parts, false))),
		!column.IsRequired)
}
