locals {
  list    = [{ name = "web" }, { name = "app" }, { name = "db" }]
  names   = provider::keyed::stable_keys(local.list, "name")
  subnets = zipmap(local.names, local.list)
}

resource "keyed_slots" "subnet" {
  keys = local.names
  max  = 255
}

resource "terraform_data" "subnet" {
  for_each         = local.subnets
  triggers_replace = cidrsubnet("10.0.0.0/16", 8, keyed_slots.subnet.slots[each.key])
}

output "db" {
  value = terraform_data.subnet["db"].triggers_replace # "10.0.2.0/24"
}
