package provider_test

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// The control for every test of safe deletion: without keys, the same edit
// does damage, and the harness sees it.
func TestAccPositionsDoDamage(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "users" { type = list(string) }

		resource "terraform_data" "count_replaced" {
		  count            = length(var.users)
		  triggers_replace = var.users[count.index]
		}
		resource "terraform_data" "count_renamed" {
		  count = length(var.users)
		  input = var.users[count.index]
		}
		resource "terraform_data" "index_replaced" {
		  for_each         = { for i, v in var.users : i => v }
		  triggers_replace = each.value
		}
		resource "terraform_data" "index_renamed" {
		  for_each = { for i, v in var.users : i => v }
		  input    = each.value
		}`)
	w.Vars(`users = ["alice", "bob", "carol"]`).Apply()
	plan := w.Vars(`users = ["alice", "carol"]`).Plan().Does(actions{
		`terraform_data.count_replaced[1]`: replace, `terraform_data.count_replaced[2]`: destroy,
		`terraform_data.count_renamed[1]`: update, `terraform_data.count_renamed[2]`: destroy,
		`terraform_data.index_replaced["1"]`: replace, `terraform_data.index_replaced["2"]`: destroy,
		`terraform_data.index_renamed["1"]`: update, `terraform_data.index_renamed["2"]`: destroy,
	})
	acctest.Says(t, plan.Text, `input = "bob" -> "carol"`)
}

func TestAccAdoptionPlansNothing(t *testing.T) {
	t.Parallel()
	const config = `
		locals {
		  names = ["Ann", "b/c", "007"]
		  users = [{ name = "ann", uid = 1 }, { name = 8080.0, tags = ["t"] }]
		  a     = %s
		  b     = %s
		}
		resource "terraform_data" "a" {
		  for_each = local.a
		  input    = each.value
		}
		resource "terraform_data" "b" {
		  for_each = local.b
		  input    = each.value
		}`
	w := acctest.New(t)
	w.Config(fmt.Sprintf(config, `toset(local.names)`, `{ for x in local.users : x.name => x }`)).Apply()
	w.Config(fmt.Sprintf(config, `provider::keyed::keyed_set(local.names)`,
		`provider::keyed::keyed_set(local.users, "name")`))
	w.Plan().Does(actions{`terraform_data.a["b/c"]`: keep, `terraform_data.b["8080"]`: keep})
}

func TestAccKeysKnownOnFirstPlan(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).File("child/main.tf", testbed.Requirements+`
		variable "items" { type = list(object({ name = string, id = string })) }
		locals {
		  items = provider::keyed::keyed_set(var.items, { key = "name", require_known = true })
		}
		resource "terraform_data" "this" {
		  for_each = local.items
		  input    = each.value.id
		}`).Config(unknownLocal + `
		variable "env" { default = "dev" }
		variable "sep" { default = ":" }

		locals {
		  maps = {
		    unknown_value = provider::keyed::keyed_set([{ name = "db", id = local.unknown }], "name")
		    interpolated  = provider::keyed::keyed_set([{ name = "${var.env}-a" }], "name")
		    separator     = provider::keyed::keyed_set([["a", "b"]], { separator = var.sep })
		  }
		  empty_tuple = provider::keyed::keyed_set([])
		  empty_set   = provider::keyed::keyed_set(toset([]))
		  empty_map   = provider::keyed::keyed_set({})
		}
		resource "terraform_data" "all" {
		  for_each = merge(values(local.maps)...)
		  input    = each.value
		}
		resource "terraform_data" "tuple" { for_each = local.empty_tuple }
		resource "terraform_data" "set" { for_each = local.empty_set }
		resource "terraform_data" "map" { for_each = local.empty_map }

		module "child" {
		  source     = "./child"
		  items      = [{ name = "${var.env}-db", id = local.unknown }]
		  depends_on = [terraform_data.later]
		}`)
	w.Must("validate")
	w.Plan().Does(actions{
		`terraform_data.later`: create, `module.child.terraform_data.this["dev-db"]`: create,
		`terraform_data.all["db"]`: create, `terraform_data.all["dev-a"]`: create, `terraform_data.all["a:b"]`: create,
	}).Apply()
	w.Plan().DoesNothing()

	w.File("second.tf", `
		resource "terraform_data" "second" {}
		module "second" {
		  source = "./child"
		  items  = [{ name = "a", id = "1" }, { name = terraform_data.second.id, id = "2" }]
		}`).Must("init")
	w.Must("validate")
	w.Refuses("plan", "items[1].name is not known until apply")
}

const usersWithSecrets = `
variable "password" {
  default   = "hunter2"
  sensitive = true
}

locals {
  users = [{ name = "ann", password = var.password }, { name = "ben", password = var.password }]
}
`

func TestAccZipmapKeepsSecretsMasked(t *testing.T) {
	t.Parallel()
	const config = usersWithSecrets + `
		locals {
		  keyed = %s
		}
		resource "terraform_data" "user" {
		  for_each         = local.keyed
		  triggers_replace = each.value
		}`
	w := acctest.New(t)
	w.Config(fmt.Sprintf(config, `provider::keyed::keyed_set(local.users, "name")`)).Refuses("plan",
		"Invalid for_each argument", "ensitive")

	w.Config(fmt.Sprintf(config, `zipmap(provider::keyed::stable_keys(local.users[*].name), local.users)`))
	plan := w.Plan().Does(actions{`terraform_data.user["ann"]`: create, `terraform_data.user["ben"]`: create})
	acctest.Says(t, plan.Text, `password = (sensitive value)`)
	acctest.NeverSays(t, plan.Text, "hunter2")
}
