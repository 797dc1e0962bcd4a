variable "users" {
  type      = list(object({ name = string, password = string }))
  default   = [{ name = "ann", password = "example-1" }]
  sensitive = true
}

locals {
  names = provider::keyed::stable_keys(nonsensitive(var.users[*].name))
  users = { for i, name in local.names : name => var.users[i] }
}

resource "terraform_data" "user" {
  for_each         = local.users
  triggers_replace = each.value.password
}

output "instances" {
  value = keys(local.users) # ["ann"]
}
