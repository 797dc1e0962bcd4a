variable "names" { default = ["cat", "ben", "ann"] }

locals {
  accounts = [for name in var.names : { name = name, password = sensitive("hunter-${length(name)}") }]
}

locals {
  accounts_by_key = { for account in local.accounts : account.name => account }
  account_keys    = [for account in local.accounts : account.name]
}

resource "terraform_data" "account" {
  for_each         = local.accounts_by_key
  triggers_replace = [each.value.name, each.value.password]
}

output "ids" {
  value = [for key in local.account_keys : terraform_data.account[key].id if contains(keys(terraform_data.account), key)]
}
