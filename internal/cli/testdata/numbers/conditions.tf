variable "names" {
  type    = list(string)
  default = ["ann", "ben", "cat"]
}
variable "create" { default = true }
variable "audit" { default = false }
variable "extras" {
  type    = list(string)
  default = null
}

locals {
  user_count = var.create ? length(var.names) : 0
}

# One for each name.
resource "terraform_data" "user" {
  count = local.user_count
  input = var.names[count.index]
}

resource "terraform_data" "password" {
  count = length(var.names) * (var.create ? 1 : 0)
}

resource "terraform_data" "login" {
  count            = length(terraform_data.user)
  triggers_replace = [terraform_data.user[count.index].id, element(terraform_data.password.*.id, count.index)]
}

resource "terraform_data" "audit" {
  count = var.create && var.audit ? length(var.names) : 0
  input = var.names[count.index]
}

resource "terraform_data" "extra" {
  count = var.extras == null ? 0 : length(var.extras)
  input = var.extras[count.index]
}

resource "terraform_data" "switch" {
  count = length(var.names) > 0 ? 1 : 0
}

resource "terraform_data" "fixed" {
  count = 2
  input = "web-${count.index}"
}

output "audited" {
  value = terraform_data.audit[*].input
}
