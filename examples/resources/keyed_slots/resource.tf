resource "keyed_slots" "vlan" {
  keys     = ["office", "guests", "printers"]
  min      = 100
  max      = 199
  reserved = [101]
  pins     = { printers = 150 }
}

output "vlans" {
  value = keyed_slots.vlan.slots # {"office": 100, "guests": 102, "printers": 150}
}
