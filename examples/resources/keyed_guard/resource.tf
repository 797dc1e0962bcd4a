resource "keyed_guard" "buckets" {
  keys         = ["invoices", "scratch"]
  protect      = ["invoices"]
  max_removals = 1
}

locals {
  buckets = keyed_guard.buckets.checked
}

resource "terraform_data" "bucket" {
  for_each = local.buckets
}

output "instances" {
  value = keys(terraform_data.bucket) # ["invoices", "scratch"]
}
