variable "users" {
  type    = list(object({ name = string, team = string }))
  default = [{ name = "cat", team = "ops" }, { name = "ben", team = "web" }, { name = "ann", team = "ops" }]
}
variable "attach" { default = true }

resource "terraform_data" "user" {
  count            = length(var.users)
  triggers_replace = var.users[count.index].name
  input            = var.users[count.index].team
}

resource "terraform_data" "key" {
  count            = length(terraform_data.user)
  triggers_replace = terraform_data.user[count.index].id
}

resource "terraform_data" "password" {
  count = length(var.users)
  input = { length = 16 }
}

resource "terraform_data" "attachment" {
  count            = var.attach ? length(var.users) : 0
  triggers_replace = [element(terraform_data.user[*].id, count.index), "read-only"]
}

output "ids" {
  value = terraform_data.password[*].id
}
