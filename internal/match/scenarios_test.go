package match

import "strings"

// A scenario is a change that a real CLI plans. The first configuration is
// applied, and the verdicts are on the plan for the second.
type scenario struct {
	name string
	// In before and after, "resource u" is short for a terraform_data called u.
	// With no after, only the variables change.
	before, after    string
	oldVars, newVars string
	// child is the text of a module in ./child.
	child string
	// between holds commands to run after the apply. "!" marks one that fails.
	between []string
	want    string
	// says holds phrases of the report.
	says []string
}

const (
	subnets = `
		variable "cidrs" {}
		variable "zones" { default = ["z-a", "z-b", "z-c"] }
		resource u {
		  count            = length(var.cidrs)
		  triggers_replace = [var.cidrs[count.index], element(var.zones, count.index)]
		  input            = { Name = "private-${element(var.zones, count.index)}" }
		}`
	threeCIDRs = `cidrs = ["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"]`

	rules = `
		variable "rules" {}
		resource u {
		  count            = length(var.rules)
		  triggers_replace = { cidr = var.rules[count.index][0], port = var.rules[count.index][1], protocol = "tcp" }
		  input            = { number = 100 + 10 * count.index }
		}`

	countedNames = `
		variable "names" { default = ["ann", "ben"] }
		resource u {
		  count            = length(var.names)
		  triggers_replace = var.names[count.index]
		}`

	slotted = `
		variable "names" {}
		variable "renamed" { default = {} }
		resource "keyed_slots" "s" {
		  keys    = var.names
		  renamed = var.renamed
		}
		locals { slots = keyed_slots.s.slots }
		resource u {
		  for_each         = local.slots
		  triggers_replace = cidrsubnet("10.0.0.0/16", 8, each.value)
		}`

	ranged = `
		variable "names" {}
		variable "renamed" { default = {} }
		resource "keyed_subnets" "s" {
		  keys          = var.names
		  within        = ["10.0.0.0/16"]
		  prefix_length = 24
		  renamed       = var.renamed
		}
		resource u {
		  for_each         = keyed_subnets.s.cidrs
		  triggers_replace = each.value
		}`

	guarded = `
		variable "engines" {}
		variable "renamed" { default = {} }
		resource "keyed_guard" "g" {
		  keys    = keys(var.engines)
		  protect = ["main"]
		  renamed = var.renamed
		}
		resource u {
		  for_each         = keyed_guard.g.checked
		  triggers_replace = var.engines[each.key]
		}`

	spread = `
		variable "names" {}
		resource "keyed_spread" "s" {
		  keys    = var.names
		  targets = ["z-a", "z-b"]
		}
		resource u {
		  for_each = keyed_spread.s.assignments
		  input    = each.value
		}`

	counted = `
		variable "items" { default = [] }
		resource "keyed_count" "c" { items = var.items }
		resource u {
		  for_each = keyed_count.c.positions
		}`

	links = `
		variable "links" { default = [{ from = "a", to = "b" }, { from = "b", to = "c" }, { from = "c", to = "a" }] }`

	tables = `
		variable "tables" { default = [{ name = "a", routed = false }, { name = "b", routed = true }, { name = "c", routed = true }] }`
)

var scenarios = []scenario{
	{
		name: "middle-cidr", before: subnets, oldVars: threeCIDRs, newVars: `cidrs = ["10.0.1.0/24", "10.0.3.0/24"]`,
		want: "u[2]>u[1] shift", says: []string{`"10.0.3.0/24"`},
	},
	{
		name: "inserted-cidr", before: subnets, oldVars: threeCIDRs,
		newVars: `cidrs = ["10.0.1.0/24", "10.0.2.0/24", "10.0.9.0/24", "10.0.3.0/24"]`,
		want:    "u[2]>u[3] shift",
	},
	{
		name: "reordered-cidrs", before: subnets, oldVars: threeCIDRs,
		newVars: `cidrs = ["10.0.2.0/24", "10.0.1.0/24", "10.0.3.0/24"]`,
		want:    "u[0]>u[1] shift; u[1]>u[0] shift",
	},
	{
		name: "edited-cidr", before: subnets, oldVars: threeCIDRs,
		newVars: `cidrs = ["10.0.1.0/24", "10.0.9.0/24", "10.0.3.0/24"]`,
	},
	{
		name: "no-unique-value", before: rules,
		oldVars: `rules = [["10.0.0.0/8", 22], ["10.0.0.0/8", 443], ["172.16.0.0/12", 22], ["172.16.0.0/12", 443]]`,
		newVars: `rules = [["10.0.0.0/8", 443], ["172.16.0.0/12", 22], ["172.16.0.0/12", 443]]`,
		want:    "u[1]>u[0] shift; u[2]>u[1] shift; u[3]>u[2] shift", says: []string{"443/tcp from 10.0.0.0/8"},
	},
	{
		name: "edit-and-append", before: rules,
		oldVars: `rules = [["10.1.0.0/16", 22], ["10.2.0.0/16", 443]]`,
		newVars: `rules = [["10.1.0.0/16", 22], ["10.9.0.0/16", 443], ["10.2.0.0/16", 80]]`,
	},
	{
		name: "generated-names", oldVars: `owners = ["ann", "ben", "cat"]`, newVars: `owners = ["ann", "cat"]`,
		before: `
			variable "owners" {}
			resource pet { count = length(var.owners) }
			resource u {
			  count = length(var.owners)
			  input = { name = terraform_data.pet[count.index].id, tags = { owner = var.owners[count.index] } }
			}`,
		want: "pet[2]>pet[1] shift; u[2]>u[1] shift",
	},
	{
		name: "ranges-by-index", oldVars: `names = ["a", "b", "c"]`, newVars: `names = ["a", "c"]`,
		before: `
			variable "names" {}
			resource u {
			  for_each         = toset(var.names)
			  triggers_replace = cidrsubnet("10.0.0.0/16", 8, index(var.names, each.key))
			  input            = { name = each.key }
			}`,
		want: "u['b'] gone; u['c'] renumbered",
	},
	{
		name: "swapped-sizes", oldVars: `sizes = ["small", "large"]`, newVars: `sizes = ["large", "small"]`,
		before: `
			variable "sizes" {}
			resource u {
			  count            = length(var.sizes)
			  triggers_replace = "web-${count.index + 1}"
			  input            = var.sizes[count.index]
			}`,
	},
	{
		name: "moved-but-replaced", oldVars: `names = ["b", "a"]`, newVars: `names = ["a", "b"]`,
		before: `
			variable "names" {}
			resource u {
			  count            = length(var.names)
			  triggers_replace = cidrsubnet("10.0.0.0/16", 8, count.index)
			}`,
		after: slotted + moved("u[0]", `u["b"]`) + moved("u[1]", `u["a"]`),
		want:  "u['a'] replaced by triggers_replace; u['b'] replaced by triggers_replace",
	},
	{
		name: "ids-with-a-gap",
		before: `
			variable "nodes" { default = [[1, "ann"], [2, "ben"], [4, "cat"], [5, "dan"]] }
			resource u {
			  count = length(var.nodes)
			  input = { label = "node-${count.index + 1}", username = var.nodes[count.index][1] }
			}`,
		after: `
			variable "nodes" { default = [[1, "ann"], [2, "ben"], [4, "cat"], [5, "dan"]] }
			resource u {
			  for_each = { for n in var.nodes : n[0] => n[1] }
			  input    = { label = "node-${each.key}", username = each.value }
			}`,
		want: "u[0]>u['1'] key; u[1]>u['2'] key; u[2]>u['4'] probable; u[3]>u['5'] probable",
	},
	{
		name: "module-keys-become-ids", oldVars: "first = 0", newVars: "first = 1",
		before: `
			variable "first" {}
			module "m" {
			  source   = "./child"
			  for_each = { for i, name in ["ann", "ben", "cat"] : i + var.first => name }
			  username = each.value
			}`,
		child: `
			variable "username" {}
			resource u { input = { username = var.username } }`,
		want: "module.m['0']>module.m['1'] shift; module.m['1']>module.m['2'] shift; module.m['2']>module.m['3'] shift",
	},
	{
		name: "module-loses-its-objects", oldVars: "n = { a = 1, b = 0 }", newVars: "n = { a = 0, b = 0, c = 0 }",
		before: `
			variable "n" {}
			module "m" {
			  source   = "./child"
			  for_each = var.n
			  n        = each.value
			}`,
		child: `
			variable "n" {}
			resource u { count = var.n }`,
		want: "module.m['a'].u[0] gone",
	},
	{
		name: "ring",
		before: links + `
			resource u {
			  count = length(var.links)
			  input = var.links[count.index].from
			}
			resource same { count = length(var.links) }
			resource other { count = length(var.links) }`,
		after: links + `
			resource u {
			  for_each = { for l in var.links : l.from => l }
			  input    = each.key
			}
			resource same { for_each = toset([for link in var.links : link.from]) }
			resource other { for_each = { for l in var.links : l.to => l } }`,
		want: "other[0] unresolved; other[1] unresolved; other[2] unresolved; same[0]>same['a'] sibling; " +
			"same[1]>same['b'] sibling; same[2]>same['c'] sibling; " +
			"u[0]>u['a'] key; u[1]>u['b'] key; u[2]>u['c'] key",
	},
	{
		name: "filtered-route",
		before: tables + `
			resource table {
			  count = length(var.tables)
			  input = var.tables[count.index].name
			}
			resource route {
			  count            = 2
			  triggers_replace = terraform_data.table[count.index + 1].id
			}`,
		after: tables + `
			resource table {
			  for_each = { for t in var.tables : t.name => t }
			  input    = each.key
			}
			resource route {
			  for_each         = { for t in var.tables : t.name => t if t.routed }
			  triggers_replace = terraform_data.table[each.key].id
			}`,
		want: "route[0]>route['b'] reference; route[1]>route['c'] reference; table[0]>table['a'] key; " +
			"table[1]>table['b'] key; table[2]>table['c'] key",
	},
	{
		name: "dns-records",
		before: `
			locals { records = [["www", "A"], ["www", "AAAA"], ["mail", "A"]] }
			resource u {
			  count = length(local.records)
			  input = { name = "${local.records[count.index][0]}.example.test", type = local.records[count.index][1] }
			}`,
		after: `
			locals { records = [["www", "A"], ["www", "AAAA"], ["mail", "A"]] }
			resource u {
			  for_each = { for r in local.records : join("/", r) => r }
			  input    = { name = "${each.value[0]}.example.test", type = each.value[1] }
			}`,
		want: "u[0]>u['www/A'] key; u[1]>u['www/AAAA'] key; u[2]>u['mail/A'] key",
	},
	{
		name: "promoted", oldVars: "users = [\"ann\", \"ben\"]\nadmins = []",
		newVars: "users = [\"ann\"]\nadmins = [\"ben\"]",
		before: `
			variable "users" {}
			variable "admins" {}
			resource user {
			  for_each = toset(var.users)
			  input    = { name = each.key, admin = false }
			}
			resource admin {
			  for_each = toset(var.admins)
			  input    = { name = each.key, admin = true }
			}`,
		want: "user['ben']>admin['ben'] key",
	},
	{
		name: "second-block", oldVars: "keyed = false", newVars: "keyed = true",
		before: strings.Replace(countedNames, "length(", "var.keyed ? 0 : length(", 1) + `
			variable "keyed" {}
			resource second {
			  for_each         = toset(var.keyed ? var.names : [])
			  triggers_replace = each.key
			}`,
		want: "u[0]>second['ann'] key; u[1]>second['ben'] key",
	},
	{name: "renamed-with-no-arguments", before: "resource u {}", after: "resource v {}", want: "u unresolved"},
	{
		name: "renamed-and-edited", before: `resource u { input = "a" }`,
		after: `resource v { input = "b" }`, want: "u unresolved",
	},
	{
		name: "renamed-slot", before: slotted, oldVars: `names = ["a", "orders"]`,
		newVars: "names = [\"a\", \"sales\"]\nrenamed = { orders = \"sales\" }",
		want:    "u['orders']>u['sales'] provider",
	},
	{
		name: "renamed-under-a-guard", before: guarded,
		oldVars: `engines = { main = "pg", orders = "pg" }`,
		newVars: "engines = { main = \"pg\", sales = \"pg\" }\nrenamed = { orders = \"sales\" }",
		want:    "u['orders']>u['sales'] provider",
	},
	{
		name: "replaced-under-a-guard", before: guarded,
		oldVars: `engines = { main = "pg", logs = "pg" }`, newVars: `engines = { main = "my", logs = "my" }`,
		want: "u['main'] protected", says: []string{"a change to triggers_replace replaces it"},
	},
	{
		name: "slots-block-renamed", before: slotted,
		after:   strings.NewReplacer(`"s"`, `"t"`, "slots.s.", "slots.t.").Replace(slotted),
		oldVars: `names = ["c", "a", "b"]`, newVars: `names = ["a", "b", "c"]`,
		want: "keyed_slots.s gone; keyed_slots.t lost; u['a'] renumbered; u['b'] renumbered; u['c'] renumbered",
		says: []string{"from = keyed_slots.s\n  to   = keyed_slots.t"},
	},
	{
		name: "slots-removed-from-state", before: slotted,
		oldVars: `names = ["c", "a", "b"]`, newVars: `names = ["a", "b", "c"]`,
		between: []string{"state rm keyed_slots.s"},
		want:    "keyed_slots.s lost; u['a'] renumbered; u['b'] renumbered; u['c'] renumbered",
		says:    []string{`jsonencode({ "a" = 1, "b" = 2, "c" = 0 })`},
	},
	{
		name: "subnets-removed-from-state", before: ranged, oldVars: `names = ["ben", "ann"]`,
		newVars: `names = ["ann", "ben"]`, between: []string{"state rm keyed_subnets.s"},
		want: "keyed_subnets.s lost; u['ann'] renumbered; u['ben'] renumbered",
		says: []string{`jsonencode({ "ann" = "10.0.1.0/24", "ben" = "10.0.0.0/24" })`},
	},
	{
		name: "subnet-renamed", before: ranged, oldVars: `names = ["orders"]`,
		newVars: "names = [\"sales\"]\nrenamed = { orders = \"sales\" }",
		want:    "u['orders']>u['sales'] provider",
	},
	{
		name: "slots-removed-harmlessly", before: slotted, oldVars: `names = ["a", "b"]`,
		newVars: `names = ["a", "b"]`, between: []string{"state rm keyed_slots.s"},
	},
	{
		name: "spread-removed-from-state", before: spread, oldVars: `names = ["ben", "ann"]`,
		newVars: `names = ["ann", "ben"]`, between: []string{"state rm keyed_spread.s"},
		want: "keyed_spread.s lost", says: []string{`jsonencode({ "ann" = "z-b", "ben" = "z-a" })`},
	},
	{
		name: "spread-tainted", before: spread, oldVars: `names = ["ben", "ann"]`,
		newVars: `names = ["ann", "ben"]`, between: []string{"taint keyed_spread.s"},
		want: "keyed_spread.s lost", says: []string{"untaint"},
	},
	{
		name: "count-adopted", before: "resource u { count = 2 }",
		after: counted + moved("u[0]", `u["0"]`), newVars: `items = ["a", "b"]`,
		want: "u[1]>u['1'] provider",
	},
	{
		name: "count-item-exchanged", before: counted, oldVars: `items = ["a", "b", "c"]`, newVars: `items = ["a", "c", "d"]`,
		want: "u['1'] gone",
	},
	{
		name:    "count-removed-from-state",
		before:  strings.Replace(counted, "positions", "positions\n input = var.items[each.value]", 1),
		oldVars: `items = ["a", "b"]`, newVars: `items = ["b", "a"]`, between: []string{"state rm keyed_count.c"},
		want: "keyed_count.c lost; u['0']>u['1'] shift; u['1']>u['0'] shift", says: []string{`jsonencode(["1", "0"])`},
	},
	{
		name: "handle-retired", oldVars: `ids = ["i-a", "i-b", "i-c"]`, newVars: `ids = ["i-c", "i-a"]`,
		before: `
			variable "ids" {}
			resource "keyed_handles" "h" { values = var.ids }
			resource u { for_each = keyed_handles.h.map }`,
		want: "u['1'] gone", says: []string{"keyed_handles.h no longer lists its key"},
	},
	{
		name:   "imported-and-destroyed",
		before: "resource u { count = 2 }\nresource p { count = 2 }" + imported("u[0]", "id-b") + imported("u[1]", "id-a"),
		after: "resource u { for_each = toset([\"a\", \"b\"]) }\nresource p { for_each = terraform_data.u }" +
			imported(`u["a"]`, "id-a") + imported(`u["b"]`, "id-b"),
		want: "p[0]>p['b'] sibling; p[1]>p['a'] sibling; u[0]>u['b'] id; u[1]>u['a'] id",
	},
	{
		name: "imported-into-another-block", before: "resource u {}" + imported("u", "id-a"),
		after: "resource v {}" + imported("v", "id-a"),
		want:  "u>v id",
	},
	{
		name: "deposed", between: []string{"!apply -auto-approve -replace=terraform_data.u[0] -var=status=1"},
		before: strings.Replace(countedNames, "count ", `
			lifecycle { create_before_destroy = true }
			provisioner "local-exec" { command = "exit ${var.status}" }
			count `, 1) + "\nvariable \"status\" { default = 0 }",
		after: `
			resource u {
			  for_each         = toset(["ann", "ben"])
			  triggers_replace = each.key
			}`,
		want: "u[0]>u['ann'] key; u[1]>u['ben'] key",
	},
	{
		name: "sensitive-map-keys", oldVars: `maps = [{ hunter1 = "hunter2" }, { hunter1 = "hunter3" }]`,
		newVars: `maps = [{ hunter1 = "hunter3" }]`,
		before: `
			variable "maps" { sensitive = true }
			resource u {
			  count = nonsensitive(length(var.maps))
			  input = var.maps[count.index]
			}`,
		want: "u[1]>u[0] shift", says: []string{"(sensitive value)"},
	},
	{
		name: "sensitive-variable-unmarked", oldVars: `tokens = ["hunter1", "hunter2"]`,
		newVars: `tokens = ["hunter2", "hunter1"]`,
		before: `
			variable "tokens" { sensitive = true }
			resource u {
			  count = 2
			  input = "x-${nonsensitive(var.tokens[count.index])}"
			}`,
		want: "u[0]>u[1] shift; u[1]>u[0] shift", says: []string{"(sensitive value)"},
	},
}

func moved(from, to string) string {
	return "\nmoved {\n from = terraform_data." + from + "\n to = terraform_data." + to + "\n}\n"
}

func imported(to, id string) string {
	return "\nimport {\n to = terraform_data." + to + "\n id = \"" + id + "\"\n}\n"
}
