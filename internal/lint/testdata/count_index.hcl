variable "users" { type = list(string) }

locals {
  total = var.enabled ? length(var.users) : 0
  first = local.second
  second = local.first
}

resource "t" "indexed" {
  count = length(var.users) # want count-index
  name  = var.users[count.index]
}

resource "t" "element_in_a_block" {
  count = local.total # want count-index
  owner {
    name = element(var.users, count.index)
  }
}

module "dependant" {
  count = length(t.indexed) # want count-index
  user  = t.indexed[count.index].name
}

resource "t" "switch" {
  count = length(var.users) > 0 ? 1 : 0
  name  = var.users[count.index]
}

resource "t" "fixed" {
  count = var.size
  name  = "web-${count.index}"
}

resource "t" "one_for_each_fixed" {
  count    = length(t.fixed)
  instance = t.fixed[count.index].id
}

resource "t" "only_as_many" {
  count = length(var.seats)
  name  = "seat-${count.index}"
}

data "t" "no_state" {
  count = length(var.users)
  name  = var.users[count.index]
}

resource "t" "cycle_of_locals" {
  count = local.first
  name  = var.users[count.index]
}

resource "t" "cycle_of_blocks" {
  count = length(t.cycle_of_blocks)
}

resource "t" "silenced_above" {
  # keyed:ignore count-index The list only ever grows.
  count = length(var.users)
  name  = var.users[count.index]
}

resource "t" "silenced_beside" {
  count = length(var.users) // keyed:ignore count-index
  cidr  = cidrsubnet(var.users[count.index], 8, count.index) # want position-derived
}

resource "t" "another_rule_silenced" {
  # keyed:ignore index-key
  count = length(var.users) # want count-index
  name  = var.users[count.index]
}

resource "t" "follower" { count = length(var.users) } # want count-index

resource "t" "given_apart" {
  count = var.n # want count-index
  id    = var.ids[count.index]
}

resource "t" "pool" {
  count = var.servers
  zone  = element(var.zones, count.index)
  net   = var.subnets[count.index % length(var.subnets)]
}

resource "t" "coalesced" {
  count = coalesce(var.limit, length(var.a)) # want count-index
  name  = element(var.a, count.index)
}

resource "t" "summed" {
  count = length(var.a) + length(var.b) # want count-index
  name  = element(concat(var.a, var.b), count.index)
}

locals { n = range(3) }

resource "t" "doubled_fixed" {
  count = var.on ? 2 * length(local.n) : length(local.n)
  ip    = var.ips[count.index]
}

resource "t" "at_most_one" {
  count = min(1, length(var.a))
  name  = element(var.a, count.index)
}

# keyed:ignore count-index
# keyed:ignore position-derived
resource "t" "silenced_whole" {
  name  = var.users[count.index]
  count = length(var.users)
  cidr  = cidrsubnet("10.0.0.0/8", 8, count.index)
}

locals { either = var.on ? var.users : var.a }

resource "t" "over_a_choice_of_lists" {
  count = length(local.either) # want count-index
  name  = local.either[count.index]
}
