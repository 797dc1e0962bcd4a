variable "users" {
  type    = list(object({ name = string, team = string }))
  default = [{ name = "cat", team = "ops" }, { name = "ben", team = "web" }, { name = "ann", team = "ops" }]
}
variable "attach" { default = true }

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "users" {
  count  = min(1, length(var.users))
  adopts = 4
  items  = var.users[*].name
}

locals {
  user_positions = try(keyed_count.users[0].positions, {})
  user_keys      = try(keyed_count.users[0].keys, formatlist("%d", range(32)))
}

resource "terraform_data" "user" {
  for_each         = local.user_positions
  triggers_replace = var.users[each.value].name
  input            = var.users[each.value].team
}

resource "terraform_data" "key" {
  for_each         = local.user_positions
  triggers_replace = terraform_data.user[each.key].id
}

resource "terraform_data" "password" {
  for_each = local.user_positions
  input    = { length = 16 }
}

resource "terraform_data" "attachment" {
  for_each         = var.attach ? local.user_positions : {}
  triggers_replace = [terraform_data.user[each.key].id, "read-only"]
}

output "ids" {
  value = [for key in local.user_keys : terraform_data.password[key].id if contains(keys(terraform_data.password), key)]
}
