variable "names" { default = ["cat", "ben", "ann"] }

locals {
  accounts = [for name in var.names : { name = name, password = sensitive("hunter-${length(name)}") }]
}

resource "terraform_data" "account" {
  for_each         = { for account in local.accounts : account.name => account }
  triggers_replace = [each.value.name, each.value.password]
}

output "ids" {
  value = [for key in [for account in local.accounts : account.name] : terraform_data.account[key].id if contains(keys(terraform_data.account), key)]
}
