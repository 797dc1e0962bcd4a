variable "names" {
  default = ["q\"\\.x", "ben", "$${v} %%{w} é'="]
}
variable "create" { default = true }

locals {
  enabled_names = [for i in range(var.create ? length(var.names) : 0) : var.names[i]]
}

resource "terraform_data" "user" {
  for_each         = { for name in local.enabled_names : name => name }
  triggers_replace = each.value
}

output "ids" {
  value = [for key in local.enabled_names : terraform_data.user[key].id if contains(keys(terraform_data.user), key)]
}
