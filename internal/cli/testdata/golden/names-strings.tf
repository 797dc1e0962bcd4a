variable "names" {
  type    = list(string)
  default = ["cat", "ben", "ann"]
}

locals {
  names     = provider::keyed::keyed_set(var.names)
  name_keys = provider::keyed::stable_keys(var.names)
}

resource "terraform_data" "user" {
  for_each         = local.names
  triggers_replace = each.value
}

output "ids" {
  value = [for key in local.name_keys : terraform_data.user[key].id if contains(keys(terraform_data.user), key)]
}
