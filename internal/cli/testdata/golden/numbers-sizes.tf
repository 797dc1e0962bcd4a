variable "names" { default = ["ann", "ben", "cat"] }
variable "number_of_ids" { default = 3 }
variable "guests" { default = ["zed"] }
variable "roles" { default = ["read", "write"] }

locals {
  ids      = [for name in var.names : terraform_data.source[name].id]
  everyone = concat(var.names, var.guests)
  quotas   = { for name in var.names : name => length(name) }

  id_positions    = try(keyed_count.ids[0].positions, {})
  seat_positions  = try(keyed_count.seat[0].positions, {})
  grant_positions = try(keyed_count.grant[0].positions, {})
  quota_positions = try(keyed_count.quotas[0].positions, {})
}

resource "terraform_data" "source" {
  for_each = toset(var.names)
}

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "ids" {
  count  = min(1, var.number_of_ids)
  adopts = 3
  items  = [for i in range(var.number_of_ids) : local.ids[i]]
}

resource "terraform_data" "attachment" {
  for_each         = local.id_positions
  triggers_replace = local.ids[each.value]
}

resource "keyed_count" "seat" {
  count  = min(1, length(var.names) + length(var.guests))
  adopts = 4
  items  = [for i in range(length(var.names) + length(var.guests)) : local.everyone[i]]
}

resource "terraform_data" "seat" {
  for_each         = local.seat_positions
  triggers_replace = local.everyone[each.value]
}

resource "keyed_count" "grant" {
  count  = min(1, length(var.names) * length(var.roles))
  adopts = 6
  items  = [for i in range(length(var.names) * length(var.roles)) : [var.names[floor(i / length(var.roles))], var.roles[i % length(var.roles)]]]
}

resource "terraform_data" "grant" {
  for_each         = local.grant_positions
  triggers_replace = [var.names[floor(each.value / length(var.roles))], var.roles[each.value % length(var.roles)]]
}

resource "keyed_count" "quotas" {
  count  = min(1, length(local.quotas))
  adopts = 3
  items  = keys(local.quotas)
}

resource "terraform_data" "quota" {
  for_each         = local.quota_positions
  triggers_replace = keys(local.quotas)[each.value]
  input            = values(local.quotas)[each.value]
}
