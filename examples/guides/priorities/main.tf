resource "keyed_slots" "priority" {
  keys = ["allow-office", "allow-vpn", "deny-all"]
  min  = 100
  max  = 4000
  step = 10

  # However many rules are added, this one stays last.
  pins = { deny-all = 4000 }
}

output "priorities" {
  value = keyed_slots.priority.slots # {"allow-office": 100, "allow-vpn": 110, "deny-all": 4000}
}
