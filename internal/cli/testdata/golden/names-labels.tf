variable "names" { default = ["cat", "ben", "ann"] }

# keyed_slots gives each item a number that it keeps when others are added or removed.
resource "keyed_slots" "names" {
  keys = local.name_keys
}

locals {
  names      = provider::keyed::keyed_set(var.names)
  name_keys  = provider::keyed::stable_keys(var.names)
  name_slots = keyed_slots.names.slots
}

resource "terraform_data" "subnet" {
  for_each = local.names

  triggers_replace = {
    name  = each.value
    label = "subnet-${local.name_slots[each.key] + 1}"
    range = cidrsubnet("10.0.0.0/16", 8, local.name_slots[each.key])
  }
}

output "ids" {
  value = [for key in local.name_keys : terraform_data.subnet[key].id if contains(keys(terraform_data.subnet), key)]
}
