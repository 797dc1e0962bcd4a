resource "keyed_slots" "vlan" {
  keys     = ["office", "guests", "printers"]
  min      = 100
  max      = 199
  reserved = [101]
  pins     = { printers = 150 }
}

locals {
  vlans = keyed_slots.vlan.slots
}

output "vlans" {
  value = local.vlans # {"office": 100, "guests": 102, "printers": 150}
}
