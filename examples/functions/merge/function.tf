locals {
  ingress = provider::keyed::keyed_set([{ name = "https", port = 443 }], "name")
  egress  = provider::keyed::keyed_set([{ name = "dns", port = 53 }], "name")
  rules   = provider::keyed::merge(local.ingress, local.egress)
}

output "keys" {
  value = keys(local.rules) # ["dns", "https"]
}
