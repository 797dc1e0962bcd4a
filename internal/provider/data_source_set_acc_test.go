package provider_test

import (
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

func TestAccDataSourceKeepsSecretsMasked(t *testing.T) {
	t.Parallel()
	plan := acctest.New(t).Config(usersWithSecrets + `
		data "keyed_set" "users" {
		  items = local.users
		  key   = "name"
		}
		resource "terraform_data" "user" {
		  for_each         = data.keyed_set.users.map
		  triggers_replace = [each.value, local.users[data.keyed_set.users.positions[each.key]]]
		}`).Plan().Does(actions{`terraform_data.user["ann"]`: create, `terraform_data.user["ben"]`: create})
	acctest.Says(t, plan.Text, `password = (sensitive value)`)
	acctest.NeverSays(t, plan.Text, "hunter2")
}

func TestAccDataSourceAttributes(t *testing.T) {
	t.Parallel()
	plan := acctest.New(t).Config(`
		locals {
		  ben   = { meta = { id = "b", secret = "s" }, ports = [80, 443], size = 1, note = null }
		  items = [local.ben, { meta = { id = "a" }, ports = [22] }, local.ben]
		}
		data "keyed_set" "cut" {
		  items        = local.items
		  key          = ["meta.id", "ports[0]"]
		  keep         = ["size"]
		  on_duplicate = "merge_identical"
		}
		data "keyed_set" "whole" {
		  items = slice(local.items, 0, 2)
		  key   = "meta.id"
		  keep  = ["*"]
		}
		data "keyed_set" "own" { items = { a = { secret = "s" }, b = "secret" } }
		data "keyed_set" "empty" { items = [] }

		output "keys" { value = data.keyed_set.cut.keys }
		output "positions" { value = data.keyed_set.cut.positions }
		output "cut" { value = data.keyed_set.cut.map }
		output "whole" { value = data.keyed_set.whole.map == { b = local.ben, a = local.items[1] } }
		output "own" { value = data.keyed_set.own.map }
		output "empty" { value = data.keyed_set.empty.map }`).Plan()
	plan.Gives("keys", []any{"b/80", "a/22", "b/80"})
	plan.Gives("positions", object{"b/80": 0.0, "a/22": 1.0})
	plan.Gives("cut", object{
		"b/80": object{"meta": object{"id": "b"}, "ports": []any{80.0, nil}, "size": 1.0},
		"a/22": object{"meta": object{"id": "a"}, "ports": []any{22.0}},
	})
	plan.Gives("whole", true)
	plan.Gives("own", object{"a": object{}, "b": nil})
	plan.Gives("empty", object{})
}

func TestAccDataSourceErrors(t *testing.T) {
	t.Parallel()
	acctest.New(t).Config(unknownLocal+`
		data "keyed_set" "clash_beside_unknown" {
		  items = [{ name = local.unknown }, { name = "a" }, { name = "a" }]
		  key   = "name"
		}
		data "keyed_set" "misspelt_keep" {
		  items = [{ name = "a", size = 1 }]
		  key   = "name"
		  keep  = ["sise"]
		}
		data "keyed_set" "bad_option" {
		  items = []
		  case  = "upper"
		}`).Refuses("plan",
		`2 items have the key "a": items[1] and items[2].`,
		`keep names "sise", which no item has. Did you mean "size"?`,
		`case is not one of its choices`)
}

func TestAccDataSourceIsDeferredByAnUnknown(t *testing.T) {
	t.Parallel()
	acctest.New(t).Config(unknownLocal+`
		data "keyed_set" "this" {
		  items = [{ name = "db", id = local.unknown }]
		  key   = "name"
		}
		resource "terraform_data" "this" { for_each = data.keyed_set.this.map }`).Refuses("plan", "Invalid for_each argument")
}

func TestAccDataSourceWarnsThatAHashHidesNoItem(t *testing.T) {
	t.Parallel()
	hashed := func(more string) string {
		return "data \"keyed_set\" \"this\" {\n items = [{ a = 1 }]\n hash = 8\n" + more + "\n}"
	}
	w := acctest.New(t)
	acctest.Says(t, w.Config(hashed(`key = "*"`)).Plan().Text, "map shows whole items, unmasked")
	acctest.NeverSays(t, w.Config(hashed("key = \"*\"\n keep = [\"*\"]")).Plan().Text+
		w.Config(hashed(`key = "a"`)).Plan().Text, "Warning")
}
