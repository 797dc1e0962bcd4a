resource "t" "u" { for_each = var.users }
