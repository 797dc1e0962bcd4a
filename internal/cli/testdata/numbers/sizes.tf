variable "names" { default = ["ann", "ben", "cat"] }
variable "number_of_ids" { default = 3 }
variable "guests" { default = ["zed"] }
variable "roles" { default = ["read", "write"] }

locals {
  ids      = [for name in var.names : terraform_data.source[name].id]
  everyone = concat(var.names, var.guests)
  quotas   = { for name in var.names : name => length(name) }
}

resource "terraform_data" "source" {
  for_each = toset(var.names)
}

resource "terraform_data" "attachment" {
  count            = var.number_of_ids
  triggers_replace = local.ids[count.index]
}

resource "terraform_data" "seat" {
  count            = length(var.names) + length(var.guests)
  triggers_replace = local.everyone[count.index]
}

resource "terraform_data" "grant" {
  count            = length(var.names) * length(var.roles)
  triggers_replace = [var.names[floor(count.index / length(var.roles))], var.roles[count.index % length(var.roles)]]
}

resource "terraform_data" "quota" {
  count            = length(local.quotas)
  triggers_replace = keys(local.quotas)[count.index]
  input            = values(local.quotas)[count.index]
}
