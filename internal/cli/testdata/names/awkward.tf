variable "names" {
  default = ["q\"\\.x", "ben", "$${v} %%{w} é'="]
}
variable "create" { default = true }

resource "terraform_data" "user" {
  count            = var.create ? length(var.names) : 0
  triggers_replace = var.names[count.index]
}

output "ids" {
  value = terraform_data.user[*].id
}
