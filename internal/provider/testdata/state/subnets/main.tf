# The configuration of every state file in this folder. A state file is written
# by a release and never edited: every later release must open it.

resource "keyed_subnets" "this" {
  keys           = ["ant", "cow", "doe"]
  within         = ["10.0.0.0/16"]
  prefix_length  = 24
  prefix_lengths = { cow = 23 }
  reserved       = ["10.0.4.0/24"]
  pins           = { doe = "10.0.9.0/24" }
  renamed        = { calf = "cow" }
}

output "cidrs" { value = keyed_subnets.this.cidrs }
