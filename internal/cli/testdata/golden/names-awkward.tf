variable "names" {
  default = ["q\"\\.x", "ben", "$${v} %%{w} é'="]
}
variable "create" { default = true }

locals {
  enabled_names = [for i in range(var.create ? length(var.names) : 0) : var.names[i]]
  names         = provider::keyed::keyed_set(local.enabled_names)
  name_keys     = provider::keyed::stable_keys(local.enabled_names)
}

resource "terraform_data" "user" {
  for_each         = local.names
  triggers_replace = each.value
}

output "ids" {
  value = [for key in local.name_keys : terraform_data.user[key].id if contains(keys(terraform_data.user), key)]
}
