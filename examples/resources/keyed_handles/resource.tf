resource "terraform_data" "subnet" {
  for_each = toset(["a", "b"])
}

resource "keyed_handles" "subnets" {
  values = [for subnet in terraform_data.subnet : subnet.id]
}

resource "terraform_data" "association" {
  for_each         = keyed_handles.subnets.map
  triggers_replace = each.value
}

output "instances" {
  value = keys(terraform_data.association) # ["0", "1"]
}
