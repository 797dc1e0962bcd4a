# The configuration of every state file in this folder. A state file is written
# by a release and never edited: every later release must open it.

resource "keyed_count" "this" {
  items = [
    { name = "cow", size = 1.1 },
    { name = "ant", tags = toset(["a", "b"]), note = null },
  ]
  adopts = 8
}

output "positions" { value = keyed_count.this.positions }
