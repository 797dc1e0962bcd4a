package rewrite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// rekey takes a family that was converted before to another scheme. Its members read their
// keys and positions from locals, so only those change.
func (c *conversion) rekey() {
	if c.Numbering == nil {
		c.withoutFunctions()
		return
	}
	n := c.Numbering
	for _, b := range n.Counts {
		c.module.remove(b.File, above(b), b.Range().End.Byte)
		c.module.removed[b.Block] = true
	}
	if n.Keys != "" {
		c.declared["keys"] = "local." + n.Keys
		c.module.replace(c.Module.Locals[n.Keys].Range(), c.keysInOrder())
	}
	if n.Positions != "" {
		c.module.replace(c.Module.Locals[n.Positions].Range(), c.positionsOfNames())
	}
	for _, site := range n.Labels {
		if number := c.slots() + "[each.key]"; facts.IsCallTo(site.Parent(0), "tonumber") {
			c.module.replace(site.Parent(0).Range(), number)
		} else {
			c.module.replace(site.SrcRange, asText(number, site))
		}
	}
}

// withoutFunctions replaces keyed_set and stable_keys with for expressions.
func (c *conversion) withoutFunctions() {
	for _, name := range slices.Sorted(maps.Keys(c.NamingCalls)) {
		call := c.NamingCalls[name]
		c.Paths, _ = facts.PathsIn(call)
		item, list := c.itemName(), c.module.operand(call.Args[0])
		key := c.keyOf(item)
		if loop, ok := call.Args[0].(*hclsyntax.ForExpr); ok && c.Paths == nil {
			if _, hasParts := loop.ValExpr.(*hclsyntax.TupleConsExpr); hasParts {
				key = `join("/", ` + item + ")"
			}
		}
		switch c.module.removed[call] = true; {
		case c.Module.KeyedFunction(call) == "keyed_set":
			c.module.replace(call.Range(), fmt.Sprintf("{ for %s in %s : %s => %[1]s }", item, list, key))
		case key == item:
			c.module.replace(call.Range(), c.module.render(call.Args[0]))
		default:
			c.module.replace(call.Range(), fmt.Sprintf("[for %s in %s : %s]", item, list, key))
		}
		// Unlike a for expression, zipmap would drop a repeated key without a word.
		for _, other := range slices.Sorted(maps.Keys(c.Module.Locals)) {
			arguments, ok := config.CallTo(c.Module.Locals[other], "zipmap")
			if ok && len(arguments) == 2 && facts.IsNamed("local", name)(arguments[0]) {
				c.module.replace(c.Module.Locals[other].Range(),
					fmt.Sprintf("{ for i, key in local.%s : key => %s[i] }", name, c.module.operand(arguments[1])))
			}
		}
	}
}

// replace gives a range new text, which covers any other change inside it.
func (m *moduleRewrite) replace(r hcl.Range, text string) {
	m.replaced = append(m.replaced, replacement{r, func() string { return text }})
}

// remove deletes whole lines, and a blank line after them.
func (m *moduleRewrite) remove(file *config.File, start, end int) {
	e := removal(file, start, end)
	m.replace(hcl.Range{Filename: file.Path, Start: hcl.Pos{Byte: e.Start}, End: hcl.Pos{Byte: e.End}}, "")
}

func removal(file *config.File, start, end int) udiff.Edit {
	source := string(file.Source)
	if margin := strings.TrimRight(source[:start], " \t"); margin == "" || strings.HasSuffix(margin, "\n") {
		start = len(margin)
	}
	for range 2 {
		if line, _, found := strings.Cut(source[end:], "\n"); found && strings.TrimSpace(line) == "" {
			end += len(line) + 1
		}
	}
	return udiff.Edit{Start: start, End: end}
}

// convertedObstacle is ownObstacle for a family that has lasting keys already.
func convertedObstacle(f *facts.Family) string {
	const byHand = ". Give it a for_each with names by hand, and run migrate to move its objects"
	var files []*config.File
	switch n := f.Numbering; {
	case n == nil && f.HasMemory():
		return "a resource of this provider remembers a value for each of its keys"
	case n == nil:
		for _, call := range f.NamingCalls {
			files = append(files, f.Module.FileOf(call.Range()))
		}
	case n.Unrecognised != "":
		return n.Unrecognised + byHand
	case n.Counts[len(n.Counts)-1].Argument("pools") != nil || n.Counts[0].Argument("pools") != nil ||
		slices.ContainsFunc(n.Labels, func(s facts.Site) bool { _, isLookup := facts.LookupAround(s); return isLookup }):
		return "it picks from a pool by its number, which only keyed_count can keep and check"
	default:
		for _, b := range n.Counts {
			files = append(files, b.File)
		}
		for _, name := range filter([]string{n.Keys, n.Positions}, func(name string) bool { return name != "" }) {
			files = append(files, f.Module.FileOf(f.Module.Locals[name].Range()))
		}
	}
	for _, file := range files {
		if why := whyUneditable(f.Module.Module, file); why != "" {
			return "its keys are made in " + why + byHand
		}
	}
	return ""
}
