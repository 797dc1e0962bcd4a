//go:build unix

package main

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

// A comparison is one row of the table.
type comparison struct {
	name, against  string
	ours, baseline workload
	target         float64
}

// A workload is a configuration to plan, over that many items in local.items, or
// else migrate on a saved plan of that many instances.
type workload struct {
	items  int
	config string
	saved  func(instances int) plantest.Plan
}

func planOf(items int, config string) workload { return workload{items: items, config: config} }

func usesProduct(work workload) bool {
	return work.config == "" || strings.Contains(work.config, "keyed::") || strings.Contains(work.config, `"keyed_`)
}

const (
	native   = `{ for item in local.items : item.name => item }`
	keyedSet = `provider::keyed::keyed_set(local.items, "name")`
	zipped   = `zipmap(provider::keyed::stable_keys(local.items[*].name), local.items)`
)

func inLocals(expression string) string {
	return "locals {\n keyed = " + expression + "\n}\n"
}

func instances(forEach string) string {
	return "resource \"terraform_data\" \"this\" {\n for_each = " + forEach + "\n input = each.value\n}\n"
}

// counted prints only a length, so that rendering hides none of the cost.
func counted(expression string) string {
	return inLocals(expression) + `output "length" { value = length(local.keyed) }`
}

func comparisons() []comparison {
	const loop = "a `for` expression"
	viaLocal := instances("local.keyed")
	all := []comparison{
		{"1,000 instances, `keyed_set` in `locals`", loop, planOf(1000, inLocals(keyedSet)+viaLocal), planOf(1000, inLocals(native)+viaLocal), 1.3},
		{"1,000 instances, `zipmap(stable_keys(...))`", loop, planOf(1000, inLocals(zipped)+viaLocal), planOf(1000, inLocals(native)+viaLocal), 1.15},
		{"200 instances, `keyed_set` inline", loop + ", inline", planOf(200, instances(keyedSet)), planOf(200, instances(native)), 9},
		{"`keyed_set` on 10,000 items, output only", loop, planOf(10_000, counted(keyedSet)), planOf(10_000, counted(native)), 3.5},
	}
	const names = "provider::keyed::stable_keys(local.items[*].name)"
	const keys = "keys = " + names + "\n"
	for _, scaled := range []struct{ name, config string }{
		{"`keyed_set`", counted(keyedSet)},
		{"`stable_keys`", counted(`provider::keyed::stable_keys(local.items, "name")`)},
		{"`expand`", counted(`provider::keyed::expand({ as = "item", items = local.items, key = "name" }, { as = "group", from = "item.groups" })`)},
		{"`merge`", counted(`provider::keyed::merge(` + native + `, { other = null })`)},
		{"`moved_blocks`", counted(`provider::keyed::moved_blocks("terraform_data.this", local.items[*].name)`)},
		{"`data.keyed_set`", "data \"keyed_set\" \"this\" {\n items = local.items\n key = \"name\"\n}"},
		{"`keyed_slots`", "resource \"keyed_slots\" \"this\" {\n" + keys + "}"},
		{"`keyed_spread`", "resource \"keyed_spread\" \"this\" {\n" + keys + "targets = [\"a\", \"b\", \"c\"]\n}"},
		{"`keyed_guard`", "resource \"keyed_guard\" \"this\" {\n" + keys + "}"},
		{"`keyed_handles`", "resource \"keyed_handles\" \"this\" { values = " + names + " }"},
		{"`keyed_slots` (keys from a tuple)", "resource \"keyed_slots\" \"this\" { keys = local.items[*].name }"},
		{"`tolist` (a tuple, no provider)", counted("tolist(local.items[*].name)")},
	} {
		all = append(all, comparison{scaled.name + " at 10,000", "itself at 1,000", planOf(10_000, scaled.config), planOf(1000, scaled.config), 12})
	}
	for _, shape := range plantest.Shapes {
		all = append(all, comparison{
			fmt.Sprintf("`migrate --plan`, %s, at %s", shape.Name, message.Number(shape.Size)), "itself at " + message.Number(shape.Size/10),
			workload{items: shape.Size, saved: shape.Make}, workload{items: shape.Size / 10, saved: shape.Make}, 12,
		})
	}
	return all
}
