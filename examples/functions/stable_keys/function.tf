locals {
  rules = [
    { protocol = "tcp", port = 443 },
    { protocol = "tcp", port = 22 },
  ]
  keys = provider::keyed::stable_keys(local.rules, ["protocol", "port"])
}

output "keys" {
  value = local.keys # ["tcp/443", "tcp/22"]
}
