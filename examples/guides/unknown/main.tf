resource "terraform_data" "database" {}

locals {
  alarms = provider::keyed::keyed_set(
    [{ name = "database", target = terraform_data.database.id }],
    { key = "name", require_known = true },
  )
}

resource "terraform_data" "alarm" {
  for_each = local.alarms
  input    = each.value.target
}

output "instances" {
  value = keys(terraform_data.alarm) # ["database"]
}
