variable "names" { default = ["cat", "ben", "ann"] }

locals {
  accounts = [for name in var.names : { name = name, password = sensitive("hunter-${length(name)}") }]
}

resource "terraform_data" "account" {
  count            = length(local.accounts)
  triggers_replace = [local.accounts[count.index].name, local.accounts[count.index].password]
}

output "ids" {
  value = terraform_data.account[*].id
}
