variable "names" { default = ["ann", "ben", "cat"] }
variable "sizes" { default = { ann = 10, ben = 20, cat = 30 } }
variable "zones" { default = ["z1"] }
variable "shared" { default = false }

locals {
  sizes    = [for name in var.names : var.sizes[name]]
  titles   = []
  disk_ids = terraform_data.disk[*].id
}

resource "terraform_data" "disk" {
  count = max(length(var.names), length(local.sizes))

  triggers_replace = {
    title = try(local.titles[count.index], var.names[count.index])
    zone  = element(var.zones, count.index)
    size  = local.sizes[count.index]
    label = format("disk-%02d", count.index + 1)
    range = cidrsubnet("10.0.0.0/16", 8, count.index)
  }
}

resource "terraform_data" "mount" {
  count            = max(length(var.names), length(local.sizes))
  triggers_replace = local.disk_ids[count.index]
}

resource "terraform_data" "gateway" {
  count            = var.shared ? 1 : length(var.names)
  triggers_replace = terraform_data.disk[var.shared ? 0 : count.index].id
}
