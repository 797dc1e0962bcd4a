variable "users" {
  default = [{ name = "cat" }, { name = "ben" }, { name = "ann" }]
}

resource "terraform_data" "user" {
  for_each         = { for i, user in var.users : i => user }
  triggers_replace = each.value.name
}

resource "terraform_data" "key" {
  for_each         = terraform_data.user
  triggers_replace = [each.value.id, var.users[each.key].name]
}

output "ids" {
  value = [for user in terraform_data.user : user.id]
}
