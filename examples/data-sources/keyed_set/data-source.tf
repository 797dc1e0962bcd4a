locals {
  users = [
    { name = "ben", team = "ops", password = sensitive("example-1") },
    { name = "ann", team = "web", password = sensitive("example-2") },
  ]
}

data "keyed_set" "users" {
  items = local.users
  key   = "name"
  keep  = ["team"]
}

resource "terraform_data" "user" {
  for_each = data.keyed_set.users.map

  # Taken from the original list, the password is still sensitive.
  triggers_replace = local.users[data.keyed_set.users.positions[each.key]].password
}

output "map" {
  value = data.keyed_set.users.map # {"ann": {"name": "ann", "team": "web"}, "ben": {"name": "ben", "team": "ops"}}
}
