variable "users" {
  type    = list(object({ name = string }))
  default = [{ name = "alice" }, { name = "bob" }, { name = "carol" }]
}

locals {
  users = provider::keyed::keyed_set(var.users, "name")
}

resource "terraform_data" "user" {
  for_each         = local.users
  triggers_replace = each.value.name
}

resource "terraform_data" "password" {
  for_each = local.users
}
