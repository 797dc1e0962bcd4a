resource "keyed_spread" "zone" {
  keys    = ["api", "cache", "queue"]
  targets = ["zone-a", "zone-b"]
}

resource "terraform_data" "server" {
  for_each         = keyed_spread.zone.assignments
  triggers_replace = each.value
}

output "zones" {
  value = keyed_spread.zone.assignments # {"api": "zone-a", "cache": "zone-b", "queue": "zone-a"}
}
