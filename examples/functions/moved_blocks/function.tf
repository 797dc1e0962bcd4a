locals {
  # The list as it was when count last ran over it.
  users  = [{ name = "alice" }]
  blocks = provider::keyed::moved_blocks("aws_iam_user.this", provider::keyed::stable_keys(local.users, "name"))
}

# terraform output -raw moved > moved.tf
output "moved" {
  value = local.blocks # "moved {\n  from = aws_iam_user.this[0]\n  to   = aws_iam_user.this[\"alice\"]\n}\n"
}
