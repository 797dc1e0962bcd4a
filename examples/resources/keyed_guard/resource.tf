resource "keyed_guard" "buckets" {
  keys         = ["invoices", "scratch"]
  protect      = ["invoices"]
  max_removals = 1
}

resource "terraform_data" "bucket" {
  for_each = keyed_guard.buckets.checked
}

output "instances" {
  value = keys(terraform_data.bucket) # ["invoices", "scratch"]
}
