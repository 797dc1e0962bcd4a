variable "names" { default = ["ann", "ben", "cat"] }
variable "number_of_ids" { default = 3 }
variable "guests" { default = ["zed"] }
variable "roles" { default = ["read", "write"] }

locals {
  ids      = [for name in var.names : terraform_data.source[name].id]
  everyone = concat(var.names, var.guests)
  quotas   = { for name in var.names : name => length(name) }
}

resource "terraform_data" "source" {
  for_each = toset(var.names)
}

# Gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "ids" {
  count = var.number_of_ids > 0 ? 1 : 0

  adopts = 32
  items  = [for i in range(var.number_of_ids) : local.ids[i]]
}

locals {
  id_positions = try(keyed_count.ids[0].positions, {})
}

resource "terraform_data" "attachment" {
  for_each         = local.id_positions
  triggers_replace = local.ids[each.value]
}

# Gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "seat" {
  count = local.seat_count > 0 ? 1 : 0

  adopts = 32
  items  = [for i in range(local.seat_count) : local.everyone[i]]
}

locals {
  seat_count     = length(var.names) + length(var.guests)
  seat_positions = try(keyed_count.seat[0].positions, {})
}

resource "terraform_data" "seat" {
  for_each         = local.seat_positions
  triggers_replace = local.everyone[each.value]
}

# Gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "grant" {
  count = local.grant_count > 0 ? 1 : 0

  adopts = 32
  items = [for i in range(local.grant_count) : [
    var.names[floor(i / length(var.roles))],
    var.roles[i % length(var.roles)],
  ]]
}

locals {
  grant_count     = length(var.names) * length(var.roles)
  grant_positions = try(keyed_count.grant[0].positions, {})
}

resource "terraform_data" "grant" {
  for_each         = local.grant_positions
  triggers_replace = [var.names[floor(each.value / length(var.roles))], var.roles[each.value % length(var.roles)]]
}

# Gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "quotas" {
  count = length(local.quotas) > 0 ? 1 : 0

  adopts = 32
  items  = keys(local.quotas)
}

locals {
  quota_positions = try(keyed_count.quotas[0].positions, {})
}

resource "terraform_data" "quota" {
  for_each         = local.quota_positions
  triggers_replace = keys(local.quotas)[each.value]
  input            = values(local.quotas)[each.value]
}
