variable "users" {
  type    = list(object({ name = string, team = string }))
  default = [{ name = "cat", team = "ops" }, { name = "ben", team = "web" }, { name = "ann", team = "ops" }]
}
variable "attach" { default = true }

locals {
  users = { for user in var.users : user.name => user }
}

resource "terraform_data" "user" {
  for_each         = local.users
  triggers_replace = each.value.name
  input            = each.value.team
}

resource "terraform_data" "key" {
  for_each         = local.users
  triggers_replace = terraform_data.user[each.key].id
}

resource "terraform_data" "password" {
  for_each = local.users
  input    = { length = 16 }
}

resource "terraform_data" "attachment" {
  for_each         = var.attach ? local.users : {}
  triggers_replace = [terraform_data.user[each.key].id, "read-only"]
}

output "ids" {
  value = [for key in [for user in var.users : user.name] : terraform_data.password[key].id if contains(keys(terraform_data.password), key)]
}
