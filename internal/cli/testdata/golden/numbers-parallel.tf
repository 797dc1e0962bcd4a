variable "names" { default = ["ann", "ben", "cat"] }
variable "sizes" { default = { ann = 10, ben = 20, cat = 30 } }
variable "zones" { default = ["z1"] }
variable "shared" { default = false }

locals {
  sizes    = [for name in var.names : var.sizes[name]]
  titles   = []
  disk_ids = [for key in local.disk_keys : terraform_data.disk[key].id if contains(keys(terraform_data.disk), key)]

  disk_positions    = try(keyed_count.disk[0].positions, {})
  disk_keys         = try(keyed_count.disk[0].keys, formatlist("%d", range(32)))
  gateway_positions = try(keyed_count.gateway[0].positions, {})
}

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "disk" {
  count    = min(1, max(length(var.names), length(local.sizes)))
  adopts   = 3
  items    = [for i in range(max(length(var.names), length(local.sizes))) : [try(var.names[i], null), local.sizes[i]]]
  parallel = { titles = [for i in range(max(length(var.names), length(local.sizes))) : try(local.titles[i], null)] }
  pools    = { zones = var.zones }
}

resource "terraform_data" "disk" {
  for_each = local.disk_positions

  triggers_replace = {
    title = try(local.titles[each.value], var.names[each.value])
    zone  = element(var.zones, each.key)
    size  = local.sizes[each.value]
    label = format("disk-%02d", tonumber(each.key) + 1)
    range = cidrsubnet("10.0.0.0/16", 8, tonumber(each.key))
  }
}

resource "terraform_data" "mount" {
  for_each         = local.disk_positions
  triggers_replace = local.disk_ids[each.value]
}

resource "keyed_count" "gateway" {
  count  = min(1, var.shared ? 1 : length(var.names))
  adopts = 3
  items  = [for i in range(var.shared ? 1 : length(var.names)) : try(var.names[i], null)]
}

resource "terraform_data" "gateway" {
  for_each         = local.gateway_positions
  triggers_replace = terraform_data.disk[local.disk_keys[var.shared ? 0 : each.value]].id
}
