variable "names" {
  type    = list(string)
  default = ["cat", "ben", "ann"]
}

resource "terraform_data" "user" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}

output "ids" {
  value = terraform_data.user[*].id
}
