locals {
  list = [
    { name = "ann", password = sensitive("example-1"), databases = ["orders", "stock"] },
    { name = "ben", password = sensitive("example-2"), databases = ["orders"] },
  ]

  # Only the names go through the function.
  users = zipmap(provider::keyed::stable_keys(local.list[*].name), local.list)

  # Nor do the passwords go through expand.
  logins = provider::keyed::expand(
    { as = "user", items = { for name, user in local.users : name => user.databases } },
    { as = "database", from = "user" },
  )
}

resource "terraform_data" "login" {
  for_each         = local.logins
  triggers_replace = local.users[each.value.user_key].password
}

output "instances" {
  value = keys(terraform_data.login) # ["ann/orders", "ann/stock", "ben/orders"]
}
