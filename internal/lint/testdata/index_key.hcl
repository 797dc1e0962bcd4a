variable "list" { type = list(object({ name = string, note = optional(string, "") })) }
variable "map" { type = map(string) }
variable "set" { type = set(string) }
variable "untyped" {}
variable "defaulted" { default = ["a"] }
variable "config" { type = object({ rules = list(string), tags = map(string) }) }

locals {
  flat    = flatten([var.untyped])
  alias   = local.flat
  by_spot = { for i, v in local.alias : "${i}-${v}" => v }
}

resource "t" "plain" { for_each = { for i, v in var.list : i => v } } # want index-key
resource "t" "through_locals" { for_each = local.by_spot } # want index-key
resource "t" "nested_type" { for_each = { for i, v in var.config.rules : tostring(i) => v } } # want index-key
resource "t" "by_default" { for_each = var.on ? { for i, v in var.defaulted : i + 1 => v } : {} } # want index-key
resource "t" "range" { for_each = { for i in range(length(var.list)) : i => var.list[i] } } # want index-key
resource "t" "zipmap" { for_each = zipmap(range(length(var.list)), var.list) } # want index-key
module "set_of_indexes" { for_each = toset([for i, v in var.list : format("n%d", i)]) } # want index-key

resource "t" "map" { for_each = { for k, v in var.map : k => v } }
resource "t" "set" { for_each = { for k, v in var.set : k => v } }
resource "t" "nested_map" { for_each = { for k, v in var.config.tags : k => v } }
resource "t" "cannot_tell" { for_each = { for k, v in var.untyped : k => v } }
resource "t" "real_key" { for_each = { for i, v in var.list : v.name => i } }
resource "t" "index_only_selects" { for_each = { for i, v in var.list : var.defaulted[i] => v } }
resource "t" "fixed" { for_each = { for i in range(3) : "web-${i}" => i } }
resource "t" "over_for_each" { for_each = { for k, v in t.map : k => v } }

locals {
  people = yamldecode(file("people.yaml"))
  teams  = yamldecode(file("teams.yaml"))
  first  = local.people[0]
}

resource "t" "indexed_elsewhere" { for_each = { for k, v in local.people : k => v } } # want index-key
resource "t" "called_an_index" { for_each = { for i, v in yamldecode(file("x.yaml")).items : i => v } } # want index-key
resource "t" "follower" { for_each = t.plain } # want index-key
resource "t" "decoded_map" { for_each = { for k, v in local.teams : k => v } }

locals {
  pairs = flatten([for i, v in var.list : [for group in v.groups : { key = "${i}-${group}", name = v.name }]])
  rows  = csvdecode(file("rules.csv"))
}

resource "t" "in_flatten" { for_each = { for pair in local.pairs : pair.key => pair } } # want index-key
resource "t" "in_a_set" { for_each = toset(local.pairs[*].key) } # want index-key
resource "t" "in_merge" { for_each = merge([for i, v in var.list : { for g in v.groups : "${i}-${g}" => v }]...) } # want index-key
resource "t" "over_rows" { for_each = { for i, row in local.rows : "rule-${i}" => row } } # want index-key
resource "t" "coalesced" { for_each = { for i, r in var.list : coalesce(r.name, i) => r } } # want index-key
resource "t" "tried" { for_each = { for i, r in var.list : try(r.key, i) => r } } # want index-key
resource "t" "looked_up" { for_each = { for i, r in var.list : lookup(r, "key", "rule-${i}") => r } } # want index-key
resource "t" "other_attribute" { for_each = { for pair in local.pairs : pair.name => pair... } }
resource "t" "filtered_by_index" { for_each = { for i, r in var.list : r.name => r if i > 0 } }
