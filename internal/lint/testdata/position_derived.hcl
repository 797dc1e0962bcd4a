variable "apps" { type = list(object({ name = string, zone = string, number = number })) }
variable "names" { type = list(string) }
variable "map" { type = map(number) }

locals {
  cidrs = { for i, name in var.names : name => cidrsubnet("10.0.0.0/16", 8, i) } # want position-derived
  rules = [for i, name in var.names : { priority = 100 + 10 * i }] # want position-derived
  nets  = cidrsubnets("10.0.0.0/16", var.apps[*].number...) # want position-derived
  fixed = concat(cidrsubnets("10.0.0.0/16", 4, var.bits), cidrsubnets("10.1.0.0/16", [for i in range(3) : 8]...))
  fine  = { for name, n in var.map : name => cidrsubnet("10.0.0.0/16", 8, n) }
  ranks = { for i, app in var.apps : app.name => merge(app, { rank = i }) }
  shade = [for i, name in var.names : [for i in var.map : cidrhost("10.0.0.0/8", i)]]
}

resource "t" "counted" {
  count             = length(var.apps) # want count-index
  cidr              = cidrsubnet("10.0.0.0/16", 8, count.index + 1) # want position-derived
  availability_zone = element(var.zones, count.index) # want position-derived
  zone              = var.apps[count.index].zone
  az                = var.apps[*].zone[count.index]
  written           = cidrsubnet("10.0.0.0/16", 8, var.apps[count.index].number)
  rule {
    priority = (count.index + 1) * 10 # want position-derived
  }
}

resource "t" "looked_up" {
  for_each    = toset(var.names)
  rule_number = 100 + index(var.names, each.key) # want position-derived
  zone        = var.zones[index(var.names, each.key) % 3] # want position-derived
  cidr        = cidrsubnet("10.0.0.0/16", 8, index(["a", "b", "c"], each.key))
}

resource "t" "carried" {
  for_each = local.ranks
  priority = each.value.rank # want position-derived
  cidr     = cidrsubnet("10.0.0.0/16", 8, each.value.number)
}

resource "t" "fixed" {
  count = 3
  cidr  = cidrsubnet("10.0.0.0/16", 8, count.index)
}

resource "t" "slots" {
  for_each = keyed_slots.this.slots
  priority = each.value
}

resource "t" "nested" {
  for_each = toset(var.names)
  lun      = index(var.names, each.key) # want position-derived

  dynamic "rule" {
    for_each = var.apps
    content { priority = rule.key + 1 } # want position-derived
  }
  dynamic "rule" {
    for_each = var.map
    content { priority = rule.key }
  }
}

resource "t" "zone_in_a_path" {
  for_each = toset(var.names)
  zone     = element(split("/", each.key), index(split("/", each.key), "zones") + 1)
}

resource "keyed_count" "hosts" {
  items    = var.names
  parallel = { sizes = var.sizes }
}

locals {
  positions = keyed_count.hosts.positions
  ports     = [for i, name in var.names : 8000 + i]
}

resource "t" "converted" {
  for_each = local.positions
  name     = var.names[each.value]
  size     = var.sizes[each.value]
  number   = 100 + each.value # want position-derived
  port     = local.ports[each.value] # want position-derived
  subnet   = element(t.counted[*].id, each.value) # want position-derived
}
