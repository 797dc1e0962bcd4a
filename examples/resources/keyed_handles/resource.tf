resource "terraform_data" "subnet" {
  for_each = toset(["a", "b"])
}

resource "keyed_handles" "subnets" {
  values = [for subnet in terraform_data.subnet : subnet.id]
}

locals {
  subnet_ids = keyed_handles.subnets.map
}

resource "terraform_data" "association" {
  for_each         = local.subnet_ids
  triggers_replace = each.value
}

output "instances" {
  value = keys(terraform_data.association) # ["0", "1"]
}
