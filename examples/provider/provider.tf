terraform {
  required_providers {
    keyed = { source = "keyedtf/keyed" }
  }
}

variable "users" {
  type    = list(object({ name = string }))
  default = [{ name = "alice" }, { name = "bob" }, { name = "carol" }]
}

locals {
  users = provider::keyed::keyed_set(var.users, "name")
}

# terraform_data stands in for a real resource, here and in every example.
resource "terraform_data" "user" {
  for_each         = local.users
  triggers_replace = each.value.name
}

output "instances" {
  value = keys(terraform_data.user) # ["alice", "bob", "carol"]
}
