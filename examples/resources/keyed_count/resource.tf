variable "sizes" {
  type    = list(number)
  default = [50, 50, 200]
}

resource "keyed_count" "disks" {
  items = var.sizes
}

locals {
  disk_positions = keyed_count.disks.positions
  disk_keys      = keyed_count.disks.keys
}

resource "terraform_data" "disk" {
  for_each = local.disk_positions  # Was count = length(var.sizes).
  input    = var.sizes[each.value] # Was var.sizes[count.index].
}

output "sizes" {
  value = [for key in local.disk_keys : terraform_data.disk[key].input] # [50, 50, 200]
}
