resource "keyed_spread" "address" {
  keys     = ["web", "mail"]
  targets  = ["192.0.2.10", "192.0.2.11", "192.0.2.12"]
  capacity = 1
}

output "addresses" {
  value = keyed_spread.address.assignments # {"web": "192.0.2.10", "mail": "192.0.2.11"}
}
