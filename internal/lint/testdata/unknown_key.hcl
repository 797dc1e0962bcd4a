resource "t" "one" {}
resource "t" "many" { for_each = var.map }
data "t" "read" {}

locals {
  ids   = [for m in t.many : m.id]
  stamp = timestamp()
  mixed = { name = "a", id = t.one.id }
}

resource "t" "uuid" { for_each = { for v in var.list : uuid() => v } } # want unknown-key
resource "t" "time" { for_each = { "run-${local.stamp}" = 1 } } # want unknown-key
resource "t" "listed" { for_each = toset([t.one.id]) } # want unknown-key
resource "t" "splat" { for_each = toset(values(t.many)[*].arn) } # want unknown-key
resource "t" "local" { for_each = toset(local.ids) } # want unknown-key
resource "t" "loop" { for_each = { for m in t.many : m.id => m } } # want unknown-key
resource "t" "loop_over_ids" { for_each = { for id in [t.many["a"].id] : id => id } } # want unknown-key

resource "t" "id_in_the_value" { for_each = { for k, m in t.many : k => m.id } }
resource "t" "name" { for_each = { for m in t.many : m.name => uuid() } }
resource "t" "id_of_an_item" { for_each = { for v in var.list : v.id => v } }
resource "t" "data" { for_each = toset([data.t.read.id]) }
resource "t" "other_member" { for_each = toset([local.mixed.name]) }
resource "t" "deterministic" { for_each = { for v in var.list : uuidv5("dns", v) => v } }
resource "t" "bare_name" { for_each = { uuid = 1 } }

resource "t" "switched" { count = t.one.id != null ? 1 : 0 } # want unknown-key
resource "t" "compacted" { count = min(1, length(compact([t.one.arn]))) } # want unknown-key
resource "t" "text_is_never_null" { count = "a-${t.one.id}" != null ? 1 : 0 }
resource "t" "list_has_a_length" { count = length([t.one.id]) > 0 ? 1 : 0 }
resource "t" "object_is_not_null" { count = local.mixed != null ? 1 : 0 }
