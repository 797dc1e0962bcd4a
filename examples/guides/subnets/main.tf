locals {
  list     = yamldecode(file("${path.module}/landing-zone.yaml")).networks
  networks = provider::keyed::keyed_set(local.list, "name")

  network = { as = "network", items = local.list, key = "name", omit = ["subnets", "rules"] }
  subnets = provider::keyed::expand(local.network, { as = "subnet", from = "network.subnets", key = "name", required = true })
  rules   = provider::keyed::expand(local.network, { as = "rule", from = "network.rules", key = "name", required = true })
}

resource "keyed_subnets" "network" {
  for_each       = local.networks
  within         = [each.value.cidr]
  keys           = each.value.subnets[*].name
  prefix_lengths = { for subnet in each.value.subnets : subnet.name => subnet.prefix_length }
}

resource "keyed_slots" "rules" {
  for_each = local.networks
  keys     = each.value.rules[*].name
  ordered  = true
  min      = 100
  max      = 32766
  step     = 100
}

locals {
  cidrs   = { for name, network in keyed_subnets.network : name => network.cidrs }
  numbers = { for name, rules in keyed_slots.rules : name => rules.slots }
}

resource "terraform_data" "subnet" {
  for_each         = local.subnets
  triggers_replace = local.cidrs[each.value.network_key][each.value.subnet_key]
}

resource "terraform_data" "rule" {
  for_each         = local.rules
  triggers_replace = local.numbers[each.value.network_key][each.value.rule_key]
  input            = each.value.rule
}

output "prod_cidrs" {
  value = local.cidrs.prod # {"apps": "10.0.0.0/20", "db": "10.0.16.0/24", "transit": "10.0.17.0/28"}
}

output "prod_numbers" {
  value = local.numbers.prod # {"https": 100, "deny-all": 200}
}
