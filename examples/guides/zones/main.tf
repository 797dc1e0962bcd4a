resource "keyed_spread" "zone" {
  keys    = ["api", "cache", "queue"]
  targets = ["zone-a", "zone-b"]
}

locals {
  zones = keyed_spread.zone.assignments
}

resource "terraform_data" "server" {
  for_each         = local.zones
  triggers_replace = each.value
}

output "zones" {
  value = local.zones # {"api": "zone-a", "cache": "zone-b", "queue": "zone-a"}
}
