import {
  to = keyed_slots.vlan
  id = jsonencode({ office = 100, guests = 102, printers = 150 })
}
