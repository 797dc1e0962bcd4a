locals {
  # Levels are plain objects, so calls can share them.
  network = {
    as  = "network"
    key = "name"
    items = [
      {
        name = "prod"
        subnets = [
          { name = "web", routes = [{ to = "internet" }, { to = "vpn" }] },
          { name = "db" },
        ]
      },
      { name = "dev", subnets = [{ name = "web" }] },
    ]
  }
  subnet = { as = "subnet", from = "network.subnets", key = "name" }
  route  = { as = "route", from = "subnet.routes", key = "to" }

  networks = provider::keyed::expand(local.network)
  subnets  = provider::keyed::expand(local.network, local.subnet)
  routes   = provider::keyed::expand(local.network, local.subnet, local.route)
}

resource "terraform_data" "network" {
  for_each = local.networks
}

resource "terraform_data" "subnet" {
  for_each         = local.subnets
  triggers_replace = terraform_data.network[each.value.network_key].id
}

resource "terraform_data" "route" {
  for_each         = local.routes
  triggers_replace = terraform_data.subnet["${each.value.network_key}/${each.value.subnet_key}"].id
  input            = each.value.route.to
}

output "subnets" {
  value = keys(terraform_data.subnet) # ["dev/web", "prod/db", "prod/web"]
}

output "routes" {
  value = keys(terraform_data.route) # ["prod/web/internet", "prod/web/vpn"]
}
