variable "names" {
  type    = list(string)
  default = ["ann", "ben", "cat"]
}
variable "create" { default = true }
variable "audit" { default = false }
variable "extras" {
  type    = list(string)
  default = null
}

locals {
  user_count = var.create ? length(var.names) : 0

  name_positions  = try(keyed_count.names[0].positions, {})
  name_keys       = try(keyed_count.names[0].keys, formatlist("%d", range(32)))
  extra_positions = try(keyed_count.extras[0].positions, {})
}

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "names" {
  count     = min(1, local.user_count)
  adopts    = 3
  items     = sensitive(var.names)
  anonymous = true
}

# One for each name.
resource "terraform_data" "user" {
  for_each = local.name_positions
  input    = var.names[each.value]
}

resource "terraform_data" "password" {
  for_each = local.name_positions
}

resource "terraform_data" "login" {
  for_each         = local.name_positions
  triggers_replace = [terraform_data.user[each.key].id, terraform_data.password[each.key].id]
}

resource "terraform_data" "audit" {
  for_each = var.create && var.audit ? local.name_positions : {}
  input    = var.names[each.value]
}

resource "keyed_count" "extras" {
  count     = min(1, var.extras == null ? 0 : length(var.extras))
  items     = sensitive(var.extras)
  anonymous = true
}

resource "terraform_data" "extra" {
  for_each = local.extra_positions
  input    = var.extras[each.value]
}

resource "terraform_data" "switch" {
  count = length(var.names) > 0 ? 1 : 0
}

resource "terraform_data" "fixed" {
  count = 2
  input = "web-${count.index}"
}

output "audited" {
  value = [for key in local.name_keys : terraform_data.audit[key].input if contains(keys(terraform_data.audit), key)]
}
