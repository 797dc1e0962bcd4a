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

// noTarget is for a row that only informs.
const noTarget = 0

// A workload is something to time at a size.
type workload struct {
	items int
	// config is planned, with that many items in local.items. If applied is set, that
	// is applied first. If fixed is set, fix rewrites config first.
	config, applied string
	fixed           bool
	// upgradeTo is set to apply config, run fix with those keys, and apply again first.
	upgradeTo string
	// replayed plans config with tools/replay in place of the provider.
	replayed bool
	// saved is set instead to run migrate on a plan, and source to run fix on a module.
	saved  func(instances int) plantest.Plan
	source func(blocks int) string
}

func planOf(items int, config string) workload { return workload{items: items, config: config} }

func usesProduct(work workload) bool {
	if work.replayed {
		return false
	}
	return work.config == "" || work.fixed || work.upgradeTo != "" ||
		strings.Contains(work.config, "keyed::") || strings.Contains(work.config, `"keyed_`)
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

const underCount = `resource "terraform_data" "this" {
  count = length(local.items)
  input = local.items[count.index]
}
`

func keyedCount(items string) string {
	if items == "" {
		return ""
	}
	return `resource "keyed_count" "this" { items = ` + items + " }"
}

// twentyFamilies is a module in which each family has two blocks and five items.
func twentyFamilies() string {
	var source strings.Builder
	for i := range 20 {
		fmt.Fprintf(&source, `variable "list%[1]d" { default = ["a", "b", "c", "d", "e"] }
resource "terraform_data" "user%[1]d" {
  count            = length(var.list%[1]d)
  triggers_replace = var.list%[1]d[count.index]
}
resource "terraform_data" "key%[1]d" {
  count            = length(var.list%[1]d)
  triggers_replace = terraform_data.user%[1]d[count.index].id
}
`, i)
	}
	return source.String()
}

// positionalBlocks is a module of families of two, each block of which refers to the one before.
// It has as many calls to another module.
func positionalBlocks(blocks int) string {
	var source strings.Builder
	for i := range blocks {
		fmt.Fprintf(&source, `resource "aws_subnet" "s%[1]d" {
  count      = var.create ? length(var.list%[2]d) : 0
  cidr_block = var.list%[2]d[count.index]
  peer       = element(aws_subnet.s%[3]d[*].id, count.index)
  tags       = { Name = "subnet-${count.index}" }
}
output "ids%[1]d" { value = aws_subnet.s%[1]d[*].id }
variable "list%[1]d" { type = list(string) }
module "m%[1]d" { source = "./m" }
`, i, i/2, i-1)
	}
	return source.String()
}

func comparisons() []comparison {
	const loop = "a `for` expression"
	viaLocal := instances("local.keyed")
	const slots = "resource \"keyed_slots\" \"this\" { keys = provider::keyed::stable_keys(local.items[*].name) }\n"
	slotsInLocal := slots + inLocals("keyed_slots.this.slots") + viaLocal
	slotsDirectly := slots + instances("keyed_slots.this.slots")
	positionsInLocal := inLocals("{ for i, item in local.items : item.name => i }") + viaLocal
	replayed := func(expression string) workload {
		return workload{items: 1000, config: inLocals(expression) + viaLocal, replayed: true}
	}
	all := []comparison{
		{"1,000 instances, `keyed_set` in `locals`",
			loop, planOf(1000, inLocals(keyedSet)+viaLocal), planOf(1000, inLocals(native)+viaLocal), 1.25},
		{"1,000 instances, `keyed_set` from a stored answer",
			loop, replayed(keyedSet), planOf(1000, inLocals(native)+viaLocal), noTarget},
		{"1,000 instances, `zipmap(stable_keys(...))`",
			loop, planOf(1000, inLocals(zipped)+viaLocal), planOf(1000, inLocals(native)+viaLocal), 1.1},
		{"1,000 instances, `stable_keys` from a stored answer",
			loop, replayed(zipped), planOf(1000, inLocals(native)+viaLocal), noTarget},
		{"3 instances, `keyed_set` in `locals`",
			loop, planOf(3, inLocals(keyedSet)+viaLocal), planOf(3, inLocals(native)+viaLocal), noTarget},
		{"1,000 instances read `keyed_slots` through a local",
			"numbers from " + loop, planOf(1000, slotsInLocal), planOf(1000, positionsInLocal), noTarget},
		{"1,000 instances read `keyed_slots` directly",
			"numbers from " + loop, planOf(1000, slotsDirectly), planOf(1000, positionsInLocal), noTarget},
		{"200 instances, `keyed_set` inline",
			loop + ", inline", planOf(200, instances(keyedSet)), planOf(200, instances(native)), 9},
		{"`keyed_set` on 10,000 items, output only",
			loop, planOf(10_000, counted(keyedSet)), planOf(10_000, counted(native)), 3.5},
	}
	all = append(all, comparison{"1,000 instances, after `fix --keys numbers`",
		loop, workload{items: 1000, config: underCount, fixed: true}, planOf(1000, inLocals(native)+viaLocal), 1.5})
	const names = "provider::keyed::stable_keys(local.items[*].name)"
	const keys = "keys = " + names + "\n"
	for _, scaled := range []struct{ name, config string }{
		{"`keyed_set`", counted(keyedSet)},
		{"`stable_keys`", counted(`provider::keyed::stable_keys(local.items, "name")`)},
		{
			"`expand`",
			counted(
				`provider::keyed::expand({ as = "item", items = local.items, key = "name" }, ` +
					`{ as = "group", from = "item.groups" })`),
		},
		{"`merge`", counted(`provider::keyed::merge(` + native + `, { other = null })`)},
		{"`moved_blocks`", counted(`provider::keyed::moved_blocks("terraform_data.this", local.items[*].name)`)},
		{"`data.keyed_set`", "data \"keyed_set\" \"this\" {\n items = local.items\n key = \"name\"\n}"},
		{"`keyed_slots`", "resource \"keyed_slots\" \"this\" {\n" + keys + "}"},
		{"`keyed_slots`, ordered,", "resource \"keyed_slots\" \"this\" {\n" + keys + "ordered = true\nstep = 10\n}"},
		{
			"`keyed_subnets`", "resource \"keyed_subnets\" \"this\" {\n" +
				keys + "within = [\"2001:db8::/48\"]\nprefix_length = 64\n}",
		},
		{"`keyed_spread`", "resource \"keyed_spread\" \"this\" {\n" + keys + "targets = [\"a\", \"b\", \"c\"]\n}"},
		{"`keyed_guard`", "resource \"keyed_guard\" \"this\" {\n" + keys + "}"},
		{"`keyed_handles`", "resource \"keyed_handles\" \"this\" { values = " + names + " }"},
		{"`keyed_slots` (keys from a tuple)", "resource \"keyed_slots\" \"this\" { keys = local.items[*].name }"},
		{"`tolist` (a tuple, no provider)", counted("tolist(local.items[*].name)")},
	} {
		all = append(all, comparison{scaled.name + " at 10,000", "itself at 1,000",
			planOf(10_000, scaled.config), planOf(1000, scaled.config), 12})
	}
	for _, change := range []struct{ name, before, after string }{
		{"first plan", "", "local.items"},
		{"all edited", "local.items", `[for item in local.items : merge(item, { size = item.size + 1 })]`},
		{"all equal, one deleted", `[for item in local.items : "same"]`,
			`[for item in slice(local.items, 1, length(local.items)) : "same"]`},
	} {
		at := func(items int) workload {
			return workload{items: items, config: keyedCount(change.after), applied: keyedCount(change.before)}
		}
		all = append(all, comparison{"`keyed_count` at 10,000, " + change.name, "itself at 1,000", at(10_000), at(1000), 12})
	}
	// Both sides start the provider.
	withCall := twentyFamilies() + inLocals(`provider::keyed::stable_keys(["a"])`)
	for i, keys := range []string{"numbers", "names"} {
		target := []float64{1.15, 1.05}[i]
		upgraded := workload{config: twentyFamilies(), upgradeTo: keys}
		baseline := workload{config: withCall, applied: withCall}
		all = append(all, comparison{"20 families, after the upgrade to " + keys,
			"`count`, with one call", upgraded, baseline, target})
	}
	all = append(all, comparison{
		"`fix --no-plan` on 2,000 blocks and module calls", "itself on 200",
		workload{items: 2000, source: positionalBlocks}, workload{items: 200, source: positionalBlocks}, 12,
	})
	for _, shape := range plantest.Shapes {
		all = append(all, comparison{
			fmt.Sprintf("`migrate --plan`, %s, at %s", shape.Name, message.Number(shape.Size)),
			"itself at " + message.Number(shape.Size/10),
			workload{items: shape.Size, saved: shape.Make}, workload{items: shape.Size / 10, saved: shape.Make}, 12,
		})
	}
	return all
}
