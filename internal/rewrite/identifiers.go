package rewrite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// A namer hands out names that are not taken yet.
type namer map[string]bool

// take returns the first of the choices that is free, or else the last with a number.
func (n namer) take(choices ...string) string {
	name := choices[len(choices)-1]
	if i := slices.IndexFunc(choices, func(choice string) bool { return !n[choice] }); i >= 0 {
		name = choices[i]
	}
	for base, suffix := name, 2; n[name]; suffix++ {
		name = fmt.Sprintf("%s_%d", base, suffix)
	}
	n[name] = true
	return name
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_-]*`)

// unusedName returns a name for a loop variable that shadows no name in the text.
func unusedName(text, wanted string) string {
	used := namer{}
	for _, name := range identifier.FindAllString(text, -1) {
		used[name] = true
	}
	return used.take(wanted)
}

// nameIn returns a name to call an expression by, taken from the first thing that it
// refers to.
func nameIn(m *facts.Module, e config.Expression) string {
	if attribute, ok := e.(*hclsyntax.RelativeTraversalExpr); ok && len(facts.NamesIn(attribute.Traversal)) > 0 {
		return nameIn(m, attribute.Source) + "_" + facts.NamesIn(attribute.Traversal)[0]
	}
	if collection, _, ok := facts.SplitLookup(e); ok && facts.IsCallTo(collection, "values") {
		return nameIn(m, collection) + "_value"
	}
	for _, site := range m.Sites(e) {
		if b := m.Target(site.Ref); b != nil {
			return shortName(b)
		} else if names := site.Names(); site.Kind == facts.ToVariable || site.Kind == facts.ToLocal {
			return names[len(names)-1]
		}
	}
	return "items"
}

// shortName gives subnet_private for aws_subnet.private, and subnet for aws_subnet.this.
func shortName(b *config.Block) string {
	name := b.Labels[len(b.Labels)-1]
	_, kind, _ := strings.Cut(b.Labels[0], "_")
	switch {
	case b.Type == "module" || kind == "" || b.Labels[0] == "terraform_data" || strings.Contains(name, kind):
		return name
	case name == "this" || name == "main" || name == "default" || strings.Contains(kind, name):
		return kind
	default:
		return kind + "_" + name
	}
}

var sizeAffixes = regexp.MustCompile(`^(len|length|num|number|count|size|n|total)(_of)?(_|$)|_(len|length|num|count)$`)

// nameChoices returns what the family might be called, the best first.
func nameChoices(f *facts.Family) []string {
	first, name := f.Members[0], ""
	switch names := facts.PlainNames(f.Size); {
	case f.Numbering != nil:
		name = f.Numbering.Counts[0].Labels[1]
	case f.List != nil || f.StandsFor != nil:
		name = nameIn(f.Module, cmp.Or(f.List, f.StandsFor))
	case len(names) > 1:
		name = sizeAffixes.ReplaceAllString(names[len(names)-1], "")
	default:
		name = sizeAffixes.ReplaceAllString(first.SizeName, "")
	}
	if !hclsyntax.ValidIdentifier(name) {
		return []string{shortName(first.Block), strings.Join(first.Labels, "_")}
	}
	return []string{name, shortName(first.Block), shortName(first.Block) + "_" + name}
}

// singular gives user for users. It leaves a word with no known plural ending as it is.
func singular(plural string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"},
		{"ches", "ch"}, {"ss", "ss"}, {"us", "us"}, {"dns", "dns"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok && len(stem) > 1 {
			return stem + ending[1]
		}
	}
	return plural
}
