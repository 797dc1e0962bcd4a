variable "names" {
  type    = list(string)
  default = ["cat", "ben", "ann"]
}

resource "terraform_data" "user" {
  for_each         = { for name in var.names : name => name }
  triggers_replace = each.value
}

output "ids" {
  value = [for key in var.names : terraform_data.user[key].id if contains(keys(terraform_data.user), key)]
}
