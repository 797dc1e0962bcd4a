variable "users" {
  type    = list(object({ name = string }))
  default = [{ name = "alice" }, { name = "bob" }, { name = "carol" }]
}

# Gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "users" {
  count = length(var.users) > 0 ? 1 : 0

  adopts = 32
  items  = var.users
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
