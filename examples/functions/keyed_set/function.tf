locals {
  grants = provider::keyed::keyed_set(
    [
      { role = "viewer", member = "Ann", reason = "audit" },
      { role = "editor", member = "Ann", reason = "on call" },
    ],
    { key = ["role", "member"], case = "lower" },
  )
}

resource "terraform_data" "grant" {
  for_each = local.grants
  input    = each.value.reason
}

output "instances" {
  value = keys(terraform_data.grant) # ["editor/ann", "viewer/ann"]
}
