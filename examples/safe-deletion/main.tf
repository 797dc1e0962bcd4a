# The same users three times over. Apply, then plan without the middle one:
#
#   terraform plan -var 'users=[{name="alice"},{name="carol"}]'
#
# terraform_data stands in for a real user, whose name forces replacement.

terraform {
  required_providers {
    keyed = { source = "keyedtf/keyed" }
  }
}

variable "users" {
  type    = list(object({ name = string }))
  default = [{ name = "alice" }, { name = "bob" }, { name = "carol" }]
}

resource "terraform_data" "count" {
  count            = length(var.users)
  triggers_replace = var.users[count.index].name
}

resource "terraform_data" "index" {
  for_each         = { for i, user in var.users : i => user }
  triggers_replace = each.value.name
}

locals {
  users = provider::keyed::keyed_set(var.users, "name")
}

resource "terraform_data" "keyed" {
  for_each         = local.users
  triggers_replace = each.value.name
}
