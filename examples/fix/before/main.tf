variable "users" {
  type    = list(object({ name = string }))
  default = [{ name = "alice" }, { name = "bob" }, { name = "carol" }]
}

resource "terraform_data" "user" {
  count            = length(var.users)
  triggers_replace = var.users[count.index].name
}

resource "terraform_data" "password" {
  count = length(var.users)
}
