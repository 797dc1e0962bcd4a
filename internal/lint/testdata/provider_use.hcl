locals {
  users    = provider::keyed::keyed_set(var.users, "name")
  unmasked = nonsensitive(provider::keyed::keyed_set(var.users, "name")) # want unmasked-items
  indirect = nonsensitive(local.users) # want unmasked-items
  names    = nonsensitive(provider::keyed::stable_keys(var.users, "name"))
  checked  = keyed_guard.users.checked
}

resource "keyed_guard" "users" { keys = keys(local.users) }

resource "t" "bypass" { for_each = local.users } # want guard-bypass
resource "t" "same_keys" { for_each = { for u in var.users : u.name => u } } # want guard-bypass
resource "t" "guarded" { for_each = local.checked }
resource "t" "other_keys" { for_each = var.teams }
resource "t" "dependant" {
  for_each = local.users
  user     = t.guarded[each.key].id
}
