# The configuration of every state file in this folder. A state file is written
# by a release and never edited: every later release must open it.

resource "keyed_slots" "this" {
  keys     = ["ant", "cow", "doe"]
  min      = 10
  max      = 60
  step     = 10
  reserved = [50]
  pins     = { doe = 35 }
  renamed  = { calf = "cow" }
}

resource "keyed_spread" "this" {
  keys     = ["ant", "cow", "doe"]
  targets  = ["z1", "z2", "z3"]
  capacity = 2
  pins     = { doe = "z3" }
  renamed  = { calf = "cow" }
}

resource "keyed_guard" "this" {
  keys          = ["ant", "cow", "doe"]
  protect       = ["cow"]
  max_removals  = 1
  allow_removal = ["bee"]
  renamed       = { calf = "cow" }
}

resource "keyed_handles" "this" {
  values = ["id-c", "id-a"]
}

output "slots" { value = keyed_slots.this.slots }
output "assignments" { value = keyed_spread.this.assignments }
output "map" { value = keyed_handles.this.map }
