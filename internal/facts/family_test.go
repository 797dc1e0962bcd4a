package facts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config/configtest"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// blocks writes a resource for each line of "name: argument; argument".
func blocks(lines string) string {
	var source strings.Builder
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		name, arguments, _ := strings.Cut(strings.TrimSpace(line), ": ")
		fmt.Fprintf(&source, "resource \"t\" %q {\n%s\n}\n", name, strings.ReplaceAll(arguments, "; ", "\n"))
	}
	return source.String()
}

func TestFamilies(t *testing.T) {
	m := module(t, "locals { size = var.on ? length(var.a) : 0 }\n"+blocks(`
		a: count = local.size; name = var.a[count.index]
		a_product: count = length(var.a) * (var.on ? 1 : 0)
		a_narrow: count = var.on && var.more ? length(var.a) : 0
		a_follower: count = length(t.a[*].id)
		a_apart: count = length(t.a) > 1 ? length(var.a) : 0
		b: count = length(var.b) > 0 ? nonsensitive(length(var.b)) : 0
		b_tried: count = try(length(var.b), 0)
		b_negated: count = var.off ? 0 : length(var.b)
		c: for_each = { for i, x in tolist(var.c) : tostring(i) => x }
		c_follower: for_each = t.c
		d: for_each = zipmap(range(0, length(var.d)), var.d)
		d_set: for_each = toset([for i in range(length(var.d)) : i])
		d_values: for_each = { for i in range(length(var.d)) : i => var.d[i] }
		given: count = var.n; name = var.ids[count.index]
		named: count = var.subnet_count; name = element(var.subnets, count.index)
		map: count = length(keys(var.e))
		irregular: for_each = { for i, x in var.list : "${i}-${x.name}" => x }
		sliced: count = length(var.f); names = slice(var.f, count.index, count.index + 1)
		filtered: count = length(var.g); names = [for i, x in var.g : x if i == count.index]
		no_entries: count = length(var.h); rank = count.index; of = length(var.h); peers = var.other
		no_position: count = length(var.i); name = "node-${count.index}"; peers = var.i
		no_switch: count = var.on ? 1 : 0; name = var.a[count.index]
		no_pool: count = var.servers; zone = var.zones[count.index % 3]; net = element(var.nets, count.index)
		no_label: count = length(var.seats); name = "seat-${count.index}"
		no_fixed: count = var.size; id = t.fixed[count.index].id
		no_cycle: count = length(t.no_cycle)`))
	var got []string
	for _, f := range m.Families() {
		words := []string{textOf(m, f.List) + ":"}
		for _, member := range f.Members {
			text := member.Labels[1]
			if !member.IsAlwaysOn() {
				text += "?"
			}
			if member.IndexKeyed != nil && member.IndexKeyed.HoldsItems {
				text += "=items"
			}
			if words = append(words, text); m.MemberFor(member.Block).Family != f {
				t.Errorf("%s is in another family", member.Address)
			}
		}
		if f.IsMap() {
			words = append(words, "(map)")
		}
		got = append(got, strings.Join(words, " "))
	}
	if diff := cmp.Diff([]string{
		"var.list: counted", "var.a: a a_product a_narrow? a_follower", "var.a: a_apart", "var.b: b b_tried? b_negated?",
		"tolist(var.c): c=items c_follower", "var.d: d=items d_set d_values=items",
		": given", ": named", "var.e: map (map)", "var.f: sliced", "var.g: filtered", ": irregular",
	}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// Work that doubled with each local would never end.
func TestASizeIsFoundThroughALongChainOfSwitches(t *testing.T) {
	const links = 100
	var locals strings.Builder
	for i := range links {
		fmt.Fprintf(&locals, "n%d = local.n%d * (var.on%[1]d ? 1 : 0)\n", i, i+1)
	}
	m := module(t, fmt.Sprintf("locals {\n%sn%d = length(var.a)\n}\n", &locals, links)+
		blocks("u: count = local.n0; name = var.a[count.index]"))
	member := m.MemberFor(m.Block("t.u"))
	if list := textOf(m, member.Family.List); list != "var.a" || len(member.Conditions) != links {
		t.Errorf("got %s, under %d conditions", list, len(member.Conditions))
	}
}

func TestUsesOfTheIndex(t *testing.T) {
	for use, arguments := range map[facts.Use][]string{
		facts.AsLookup: {"x = var.list[count.index].name",
			"x = element(var.b, count.index + 1)", "x = lookup(var.m, count.index)"},
		facts.AsLabel: {
			`x = "web-${count.index + 1}"`, `x = format("%02d", count.index)`,
			"name = tostring(count.index)", "x = { host_name = count.index }",
			"x = cidrsubnet(var.own, 8, 2 * count.index)", `x = "a${var.on ? count.index : 0}"`,
		},
		facts.AsPosition: {
			"x = 100 + count.index", `priority = "1${count.index}"`,
			`x = { rank = "r${count.index}" }`, `x = "a${count.index % 2}"`,
			`x = "a${count.index == 0 ? 1 : 2}"`, "x = cidrsubnet(var.base, 8, count.index)",
			`x = "a${count.index + length(var.b)}"`,
		},
	} {
		for _, argument := range arguments {
			m := module(t, "locals { after = cidrsubnet(var.base, 8, length(var.list)) }\n"+
				blocks("u: count = length(var.list); "+argument))
			member := m.MemberFor(m.Block("t.u"))
			if got := m.UseOf(member.Indexes[0]); got != use || member.Family.HasLabels() != (use == facts.AsLabel) {
				t.Errorf("%s: got %v, want %v", argument, got, use)
			}
		}
	}
}

func TestWhatRunsAtDestroy(t *testing.T) {
	m := module(t, `resource "t" "u" {
	  count = length(var.list)
	  name  = count.index
	  connection { host = count.index }
	  provisioner "local-exec" { command = count.index }
	  provisioner "local-exec" {
	    when    = destroy
	    command = count.index
	  }
	}`)
	var got []bool
	member := m.MemberFor(m.Block("t.u"))
	for _, site := range member.Indexes {
		got = append(got, member.RunsAtDestroy(site))
	}
	if fmt.Sprint(got) != "[false true false true]" {
		t.Errorf("got %v", got)
	}
}

func TestKeysThatAreUnknownOnAFreshState(t *testing.T) {
	for list, want := range map[string]bool{
		`[{ name = "a", id = t.r.id }]`:                         false,
		`[{ name = t.r.id }]`:                                   true,
		`concat([for x in local.rows : { name = x.name }], [])`: false,
		`[for x in local.rows : { name = x.id }]`:               true,
		`[for x in local.rows : x if x.id != ""]`:               true,
		`t.r.id == "" ? [] : local.rows`:                        true,
		`[{ name = data.t.ready.name }]`:                        false,
		`[{ name = upper(data.t.waiting.name) }]`:               true,
		`[{ name = each.key }]`:                                 false,
	} {
		tree := facts.OfTree(configtest.Load(t, `locals { rows = [{ name = "a", id = t.r.id }] }
			resource "t" "r" {}
			data "t" "ready" { name = var.name }
			data "t" "waiting" { name = t.r.id }
			module "m" {
			  source   = "./m"
			  for_each = var.sites
			  items    = `+list+`
			}
-- m/main.tf --
locals { items = var.items }`))
		if got := tree.MayBeUnknown(tree.Calls[1], tree.Modules[1].Locals["items"], []string{"name"}); got != want {
			t.Errorf("%s: got %v", list, got)
		}
	}
}

func TestUpstreamFamilies(t *testing.T) {
	tree := facts.OfTree(configtest.Load(t, blocks(`
		a: count = length(var.a)
		b: count = length(var.b)
		reads: id = local.ids
		alone: id = 1`)+`locals { ids = t.a[*].id }
			output "o" { value = module.m.ids }
			module "m" {
			  source = "./m"
			  given  = t.b
			}
-- m/main.tf --
variable "given" {}
resource "t" "c" { count = length(var.c) }
resource "t" "inner" { id = var.given }
output "ids" { value = t.c }`))
	names := func(families []*facts.Family) (all string) {
		for _, f := range families {
			all += f.ID().Block + " "
		}
		return strings.TrimSpace(all)
	}
	for text, want := range map[string]string{
		"t.a[1]": "t.a", "t.reads": "t.a", "t.alone": "", "module.m.t.inner": "t.b", "t.absent": "",
	} {
		if at, _ := address.Parse(text); names(tree.Upstream(at).Families) != want {
			t.Errorf("%s: got %s", text, names(tree.Upstream(at).Families))
		}
	}
	at, _ := address.Parse("module.m.t.c[0]")
	if got := names(tree.UpstreamOfOutput("o").Families); got != "t.b t.c" || tree.FamilyAt(at) != tree.Families()[2] {
		t.Errorf("the output: got %s", got)
	}
}
