package provider_test

import (
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

func TestAccExpandDeletesOneSubnetAndItsRoutes(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`
		variable "prod_subnets" { type = list(string) }

		locals {
		  all = [for name, subnets in { prod = var.prod_subnets, dev = ["app"] } : {
		    name    = name
		    subnets = [for s in subnets : { name = s, routes = [{ to = "nat" }, { to = "vpn" }] }]
		  }]
		  network = { as = "network", items = local.all, key = "name" }
		  subnet  = { as = "subnet", from = "network.subnets", key = "name" }

		  networks = provider::keyed::keyed_set(local.all, "name")
		  subnets  = provider::keyed::expand(local.network, local.subnet)
		  routes   = provider::keyed::expand(local.network, local.subnet, { as = "route", from = "subnet.routes", key = "to" })
		}
		resource "terraform_data" "network" { for_each = local.networks }

		resource "terraform_data" "subnet" {
		  for_each         = local.subnets
		  triggers_replace = [terraform_data.network[each.value.network_key].id, each.value]
		}
		resource "terraform_data" "route" {
		  for_each         = local.routes
		  triggers_replace = [terraform_data.subnet["${each.value.network_key}/${each.value.subnet_key}"].id, each.value]
		}`)
	w.Vars(`prod_subnets = ["web", "app", "db"]`).Apply()
	w.Vars(`prod_subnets = ["web", "db"]`).Plan().Does(actions{
		`terraform_data.subnet["prod/app"]`:    destroy,
		`terraform_data.route["prod/app/nat"]`: destroy,
		`terraform_data.route["prod/app/vpn"]`: destroy,
		`terraform_data.route["dev/app/vpn"]`:  keep,
	})
}

func TestAccExpandDeletesOneMemberFromEveryRole(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`
		variable "members" { type = list(string) }

		locals {
		  grants = provider::keyed::expand({ as = "role", items = ["viewer", "editor"] }, { as = "member", items = var.members })
		}
		resource "terraform_data" "grant" {
		  for_each         = local.grants
		  triggers_replace = each.value
		}`)
	w.Vars(`members = ["ann", "ben", "cat"]`).Apply()
	w.Vars(`members = ["ann", "cat"]`).Plan().Does(actions{
		`terraform_data.grant["viewer/ben"]`: destroy,
		`terraform_data.grant["editor/ben"]`: destroy,
		`terraform_data.grant["editor/cat"]`: keep,
	})
}

func TestAccExpandAndMergeLeaveSecretsBehind(t *testing.T) {
	t.Parallel()
	plan := acctest.New(t).Config(usersWithSecrets + `
		locals {
		  by_name = zipmap(provider::keyed::stable_keys(local.users[*].name), local.users)
		  logins  = provider::keyed::expand({ as = "db", items = ["main"] }, { as = "user", items = local.users[*].name })
		  all     = provider::keyed::merge(local.logins, { admin = { user_key = "ann" } })
		}
		resource "terraform_data" "login" {
		  for_each         = local.all
		  triggers_replace = local.by_name[each.value.user_key]
		}`).Plan().Does(actions{
		`terraform_data.login["main/ann"]`: create,
		`terraform_data.login["main/ben"]`: create, `terraform_data.login["admin"]`: create,
	})
	acctest.Says(t, plan.Text, `password = (sensitive value)`)
	acctest.NeverSays(t, plan.Text, "hunter2")
}
