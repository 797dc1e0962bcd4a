resource "t" "u" {
  count = length(var.users)
  name  = var.users[count.index]
}
