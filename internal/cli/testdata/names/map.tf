variable "ports" {
  type    = map(number)
  default = { ann = 80, ben = 443, cat = 80 }
}

resource "terraform_data" "listener" {
  count            = length(keys(var.ports))
  triggers_replace = keys(var.ports)[count.index]
  input            = [var.ports[keys(var.ports)[count.index]], values(var.ports)[count.index]]
}

output "ids" {
  value = terraform_data.listener[*].id
}
