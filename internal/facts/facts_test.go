package facts_test

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// declarations are what the tests' expressions may refer to.
const declarations = `
variable "list" { type = list(object({ name = string })) }
variable "map" { type = map(string) }
variable "set" { type = set(string) }
variable "object" { type = object({ rules = list(string) }) }
variable "untyped" {}
resource "t" "counted" { count = length(var.list) }
resource "t" "fixed" { count = 3 }
resource "t" "keyed" { for_each = var.map }
resource "keyed_slots" "s" { keys = keys(var.map) }
locals {
  alias   = var.list
  nested  = { inner = var.list }
  decoded = yamldecode(file("a.yaml"))
  indexed = yamldecode(file("b.yaml"))
  cycle   = local.cycle
  uses    = [local.indexed[0], var.map[443], element(var.cycled, 1), var.splatted[*].name, var.wrapped[*]]
}
`

func module(t *testing.T, source string) *facts.Module {
	t.Helper()
	m := config.NewModule(".", []*config.File{{Path: "main.tf", Source: []byte(declarations + source)}})
	if m.Problems != nil {
		t.Fatal(m.Problems)
	}
	return facts.Of(m)
}

// table asks a question of each expression, and compares the printed answers.
func table[T any](t *testing.T, ask func(*facts.Module, facts.Expression) T, answers map[string]string) {
	t.Helper()
	for text, want := range answers {
		m := module(t, "locals { it = "+text+" }")
		if got := fmt.Sprint(ask(m, m.Locals["it"])); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func textOf(m *facts.Module, e facts.Expression) string {
	if e == nil {
		return ""
	}
	return m.Text(e)
}

func TestReferences(t *testing.T) {
	kinds := map[facts.RefKind]string{
		facts.ToOther: "other", facts.ToVariable: "variable", facts.ToLocal: "local",
		facts.ToBlock: "block", facts.ToInstance: "instance", facts.ToLoop: "loop",
	}
	table(t, func(m *facts.Module, e facts.Expression) (all []string) {
		for _, s := range m.Sites(e) {
			all = append(all, fmt.Sprint(kinds[s.Kind], " ", s.Name, " ", len(s.Steps)))
		}
		return all
	}, map[string]string{
		"var.list[0].name":            "[variable list 2]",
		"local.alias":                 "[local alias 0]",
		"t.counted[1].id":             "[block t.counted 2]",
		"resource.t.counted[1]":       "[block t.counted 1]",
		"data.t.u.id":                 "[block data.t.u 1]",
		"module.m.out":                "[block module.m 1]",
		"[count.index, each.value.a]": "[instance count.index 0 instance each.value 1]",
		"[self.id, path.module, var]": "[instance self 1 other path.module 0 other var 0]",
		"[for t in t.keyed : t.id]":   "[block t.keyed 0 loop t 1]",
	})
}

func TestADynamicBlockBindsItsIteratorExceptInItsOwnForEach(t *testing.T) {
	m := module(t, `resource "t" "u" {
	  dynamic "rule" {
	    for_each = t.keyed
	    iterator = t
	    content { id = t.keyed }
	  }
	}`)
	sites := m.Sites(m.Files[0].Body)
	first, last := sites[len(sites)-3], sites[len(sites)-1]
	if argument, _ := last.Argument(); m.Target(first.Ref) == nil ||
		last.Kind != facts.ToLoop || argument != "id" || m.BlockAround(last).Address != "t.u" {
		t.Errorf("got %v and %v", first.Ref, last.Ref)
	}
}

func TestShapes(t *testing.T) {
	names := map[facts.Shape]string{
		facts.UnknownShape: "?", facts.Alike: "alike", facts.Set: "set", facts.Map: "map", facts.List: "list",
	}
	table(t, func(m *facts.Module, e facts.Expression) string { return names[m.ShapeOf(e)] }, map[string]string{
		"var.list": "list", "var.object.rules": "list", "local.nested.inner": "list", "var.on ? local.alias : []": "list",
		`["a", "b"]`: "list", `split(",", var.text)`: "list", "var.list[*].name": "list", "t.counted": "list",
		"[for x in var.untyped : x]": "list", "local.indexed": "list", "var.cycled": "list", "var.splatted": "list",
		"var.map": "map", "t.keyed": "map", "var.set": "set",
		`["a"]`: "alike", "t.fixed[*].id": "alike", "[for i in range(3) : i]": "alike",
		"var.untyped": "?", "var.object.absent": "?", "local.decoded": "?", "var.wrapped": "?", "local.cycle": "?",
	})
}

func TestListsCounted(t *testing.T) {
	table(t, func(m *facts.Module, e facts.Expression) (all []string) {
		for _, list := range m.ListsCounted(e) {
			all = append(all, m.Text(list))
		}
		return all
	}, map[string]string{
		"max(length(var.a), 2 * length(var.b))":   "[var.a var.b]",
		"length(var.a) > 0 ? length(var.b) : 0":   "[var.b]",
		"sum([length(var.a), length(t.counted)])": "[var.a t.counted]",
		"min(1, length(var.a))":                   "[]",
		"length(t.fixed) + length(range(var.n))":  "[]",
	})
}

func TestKeysMadeFromPositions(t *testing.T) {
	table(t, func(m *facts.Module, e facts.Expression) string { return textOf(m, m.Search().KeyedByIndex(e)) },
		map[string]string{
			`{ for i, x in var.list : "${i}-${x.name}" => x }`:           "var.list",
			`merge({ a = 1 }, { for i, x in local.alias : i + 1 => x })`: "local.alias",
			`toset(concat([for i, x in var.list : format("n%d", i)]))`:   "var.list",
			"zipmap(range(length(var.untyped)), var.untyped)":            "var.untyped",
			"{ for i, x in local.decoded.items : i => x }":               "local.decoded.items",
			"{ for k, x in local.decoded : k + 1 => x }":                 "local.decoded",
			"{ for k, x in local.decoded : k => x }":                     "",
			"{ for i, x in var.map : i => x }":                           "",
			"{ for i, x in var.list : x.name => i }":                     "",
		})
}

func TestKeySources(t *testing.T) {
	for source, forEaches := range map[string][]string{
		"var.list by <value>.name": {
			"{ for x in var.list : x.name => x }", "toset(local.alias[*].name)", `provider::keyed::keyed_set(var.list, "name")`,
			`var.on ? zipmap(provider::keyed::stable_keys(var.list, "name"), var.list) : {}`,
		},
		"keys of var.map": {"t.keyed", "keyed_slots.s.slots",
			"{ for k, v in tomap(var.map) : k => v }", "(var.off ? {} : var.map)"},
		"var.set by <value>":    {"provider::keyed::keyed_set(var.set)", "{ for s in sort(var.set) : s => 1 }"},
		`var.list by ["a","b"]`: {`provider::keyed::keyed_set(var.list, ["a", "b"])`},
	} {
		for _, forEach := range forEaches {
			m := module(t, `resource "t" "u" { for_each = `+forEach+` }`)
			if got := m.KeySource(m.Block("t.u")); got != source {
				t.Errorf("%s: got %s, want %s", forEach, got, source)
			}
		}
	}
	m := module(t, `resource "t" "u" { ids = [t.keyed[each.key], t.counted[var.n]] }`)
	if b := m.Block("t.u"); !facts.LooksUpOwnKey(b, "t.keyed") ||
		facts.LooksUpOwnKey(b, "t.counted") || m.KeySource(b) != "" {
		t.Error("t.u looks up only t.keyed by its own key, and has no for_each")
	}
}
