variable "names" { default = ["ann", "ben", "cat"] }
variable "create" { default = true }

resource "terraform_data" "user" {
  for_each         = { for i, name in var.names : i => name }
  triggers_replace = [each.value, "user-${each.key}"]
}

resource "terraform_data" "key" {
  for_each         = terraform_data.user
  triggers_replace = [each.value.id, var.names[each.key]]
}

resource "terraform_data" "mail" {
  for_each         = var.create ? { for i in range(length(var.names)) : tostring(i) => upper(var.names[i]) } : {}
  triggers_replace = [each.value, terraform_data.user[each.key].id]
}

output "users" {
  value = { for i, user in terraform_data.user : i => user.triggers_replace[0] }
}
