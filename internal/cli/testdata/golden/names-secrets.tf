variable "names" { default = ["cat", "ben", "ann"] }

locals {
  accounts = [for name in var.names : { name = name, password = sensitive("hunter-${length(name)}") }]

  account_keys = provider::keyed::stable_keys(local.accounts[*].name)
}

resource "terraform_data" "account" {
  for_each         = zipmap(local.account_keys, local.accounts)
  triggers_replace = [each.value.name, each.value.password]
}

output "ids" {
  value = [for key in local.account_keys : terraform_data.account[key].id if contains(keys(terraform_data.account), key)]
}
