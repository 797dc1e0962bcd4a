variable "users" {
  default = [{ name = "cat" }, { name = "ben" }, { name = "ann" }]
}

locals {
  users = { for user in var.users : user.name => user }
}

resource "terraform_data" "user" {
  for_each         = local.users
  triggers_replace = each.value.name
}

resource "terraform_data" "key" {
  for_each         = terraform_data.user
  triggers_replace = [each.value.id, local.users[each.key].name]
}

output "ids" {
  value = [for user in { for i, key in [for user in var.users : user.name] : i => terraform_data.user[key] if contains(keys(terraform_data.user), key) } : user.id]
}
