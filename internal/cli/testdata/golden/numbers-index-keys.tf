variable "names" { default = ["ann", "ben", "cat"] }
variable "create" { default = true }

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "names" {
  count = min(1, length(var.names))
  items = var.names
}

locals {
  name_positions   = try(keyed_count.names[0].positions, {})
  name_keys        = try(keyed_count.names[0].keys, formatlist("%d", range(32)))
  names_by_key     = { for key, i in local.name_positions : key => var.names[i] }
  mail_by_position = var.create ? { for i in range(length(var.names)) : tostring(i) => upper(var.names[i]) } : {}
  mail_by_key      = { for i, value in local.mail_by_position : local.name_keys[i] => value }
}

resource "terraform_data" "user" {
  for_each         = local.names_by_key
  triggers_replace = [each.value, "user-${each.key}"]
}

resource "terraform_data" "key" {
  for_each         = terraform_data.user
  triggers_replace = [each.value.id, var.names[local.name_positions[each.key]]]
}

resource "terraform_data" "mail" {
  for_each         = local.mail_by_key
  triggers_replace = [each.value, terraform_data.user[each.key].id]
}

output "users" {
  value = { for i, user in { for i, key in local.name_keys : i => terraform_data.user[key] if contains(keys(terraform_data.user), key) } : i => user.triggers_replace[0] }
}
