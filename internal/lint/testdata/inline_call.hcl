terraform {
  required_providers {
    k = { source = "keyedtf/keyed" }
  }
}

locals {
  users = provider::keyed::keyed_set(var.users, "name")
}

resource "t" "inline" { for_each = provider::keyed::keyed_set(var.users, "name") } # want inline-call
module "wrapped" { for_each = zipmap(provider::k::stable_keys(var.names), var.users) } # want inline-call

resource "t" "local" { for_each = local.users }
resource "t" "another_provider" { for_each = provider::other::keyed_set(var.users) }
