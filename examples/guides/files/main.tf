locals {
  # trimprefix drops the byte-order mark that Excel writes, if there is one.
  rows = csvdecode(trimprefix(file("${path.module}/users.csv"), "\ufeff"))

  users = provider::keyed::keyed_set(local.rows, {
    key        = "Email Address"
    whitespace = "trim"
    case       = "lower"
    pattern    = "[a-z.]+@example\\.test"
  })

  countries = provider::keyed::keyed_set(yamldecode(file("${path.module}/countries.yaml")), "code")
}

output "users" {
  value = keys(local.users) # ["ann@example.test", "ben@example.test"]
}

output "countries" {
  value = keys(local.countries) # ["no", "se"]
}
