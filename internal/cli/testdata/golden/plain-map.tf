variable "ports" {
  type    = map(number)
  default = { ann = 80, ben = 443, cat = 80 }
}

resource "terraform_data" "listener" {
  for_each         = var.ports
  triggers_replace = each.key
  input            = [each.value, each.value]
}

output "ids" {
  value = [for key in keys(var.ports) : terraform_data.listener[key].id if contains(keys(terraform_data.listener), key)]
}
