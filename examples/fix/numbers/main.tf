variable "users" {
  type    = list(object({ name = string }))
  default = [{ name = "alice" }, { name = "bob" }, { name = "carol" }]
}

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "users" {
  count  = min(1, length(var.users))
  adopts = 32
  items  = var.users[*].name
}

locals {
  user_positions = try(keyed_count.users[0].positions, {})
}

resource "terraform_data" "user" {
  for_each         = local.user_positions
  triggers_replace = var.users[each.value].name
}

resource "terraform_data" "password" {
  for_each = local.user_positions
}
