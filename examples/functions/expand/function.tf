locals {
  members = provider::keyed::expand(
    { as = "team", items = { ops = { lead = "ann", users = ["ann", "ben"] }, new = {} } },
    { as = "user", from = "team.users" },
  )
}

output "keys" {
  value = keys(local.members) # ["ops/ann", "ops/ben"]
}

output "row" {
  value = local.members["ops/ben"] # {"team": {"lead": "ann"}, "team_key": "ops", "user": "ben", "user_key": "ben"}
}
