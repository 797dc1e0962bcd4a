locals {
  acls = [{ name = "web", rules = ["ssh", "deny-all"] }]

  rule_keys = provider::keyed::expand_keys(
    { as = "acl", items = local.acls, key = "name" },
    { as = "rule", from = "acl.rules" },
  )
}

output "rule_keys" {
  value = local.rule_keys # ["web/ssh", "web/deny-all"]
}
