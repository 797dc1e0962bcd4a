resource "keyed_spread" "address" {
  keys     = ["web", "mail"]
  targets  = ["192.0.2.10", "192.0.2.11", "192.0.2.12"]
  capacity = 1
}

locals {
  addresses = keyed_spread.address.assignments
}

output "addresses" {
  value = local.addresses # {"web": "192.0.2.10", "mail": "192.0.2.11"}
}
