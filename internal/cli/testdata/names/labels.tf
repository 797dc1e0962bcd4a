variable "names" { default = ["cat", "ben", "ann"] }

resource "terraform_data" "subnet" {
  count = length(var.names)

  triggers_replace = {
    name  = var.names[count.index]
    label = "subnet-${count.index + 1}"
    range = cidrsubnet("10.0.0.0/16", 8, count.index)
  }
}

output "ids" {
  value = terraform_data.subnet[*].id
}
