terraform {
  required_providers {
    keyed = { source = "keyedtf/keyed" }
  }
}

variable "subnets" {
  type = list(object({ name = string }))
}

variable "zones" {
  type = list(string)
}

locals {
  names = provider::keyed::stable_keys(var.subnets, { key = "name", require_known = true })
}

resource "keyed_slots" "subnet" {
  keys = local.names
  max  = 255
}

resource "keyed_spread" "subnet" {
  keys    = local.names
  targets = var.zones
}

locals {
  slots = keyed_slots.subnet.slots
  zones = keyed_spread.subnet.assignments
}

resource "terraform_data" "subnet" {
  for_each = toset(local.names)
  triggers_replace = {
    cidr = cidrsubnet("10.0.0.0/16", 8, local.slots[each.key])
    zone = local.zones[each.key]
  }
}

output "subnets" {
  value = { for name, subnet in terraform_data.subnet : name => merge(subnet.triggers_replace, { id = subnet.id }) }
}
