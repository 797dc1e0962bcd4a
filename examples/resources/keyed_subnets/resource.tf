resource "keyed_subnets" "this" {
  keys           = ["apps", "db", "transit"]
  within         = ["10.0.0.0/16"]
  prefix_length  = 24
  prefix_lengths = { apps = 20, transit = 28 }
}

locals {
  cidrs = keyed_subnets.this.cidrs
}

output "cidrs" {
  value = local.cidrs # {"apps": "10.0.0.0/20", "db": "10.0.16.0/24", "transit": "10.0.17.0/28"}
}
