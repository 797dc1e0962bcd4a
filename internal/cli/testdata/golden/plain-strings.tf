variable "names" {
  type    = list(string)
  default = ["cat", "ben", "ann"]
}

locals {
  names     = { for name in var.names : name => name }
  name_keys = var.names
}

resource "terraform_data" "user" {
  for_each         = local.names
  triggers_replace = each.value
}

output "ids" {
  value = [for key in local.name_keys : terraform_data.user[key].id if contains(keys(terraform_data.user), key)]
}
