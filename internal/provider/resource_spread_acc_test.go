package provider_test

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// spread is a keyed_spread, and a server for each key.
func spread(keys, targets, more string) string {
	return fmt.Sprintf(`
		resource "keyed_spread" "this" {
		  keys    = %s
		  targets = %s
		  %s
		}
		resource "terraform_data" "server" {
		  for_each         = keyed_spread.this.assignments
		  triggers_replace = each.value
		}
		output "zones" { value = keyed_spread.this.assignments }`, keys, targets, more)
}

func server(key string) string { return fmt.Sprintf("terraform_data.server[%q]", key) }

const theSpread = "keyed_spread.this"

func TestAccSpreadMovesOnlyWhatItMust(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t).Config(`
		resource "terraform_data" "server" {
		  for_each         = { for i, name in ["a", "b", "c"] : name => element(["z2", "z3"], i) }
		  triggers_replace = each.value
		}`)
	w.Apply()
	w.Config(spread(`["a", "b", "c"]`, `["z2", "z3"]`, "")).Plan().Does(actions{theSpread: create}).Apply()
	w.Config(spread(`["a", "b", "c"]`, `["z1", "z2", "z3"]`, "")).Plan().Does(actions{theSpread: update}).Apply()
	w.Refuses("plan -replace="+theSpread, "Replacement would change the result")
	w.Config(spread(`["a", "b", "c", "d"]`, `["z1", "z2", "z3"]`, "")).Plan().Does(
		actions{theSpread: update, server("d"): create}).
		Gives("zones", object{"a": "z2", "b": "z3", "c": "z2", "d": "z1"}).Apply()

	plan := w.Config(spread(`["a", "b", "c", "d"]`, `["z1", "z2"]`, "")).Plan().Does(
		actions{theSpread: update, server("b"): replace})
	acctest.Says(t, plan.Text, "Warning: Keys move to another target", `"b" is on a target that is no longer listed`)
}

func TestAccSpreadLeavesNoKeyOut(t *testing.T) {
	t.Parallel()
	acctest.New(t).Config(spread(`["a", "b", "c"]`, `["x", "y"]`, "capacity = 1")).Refuses("plan",
		`There is no room for "c"`)
}

func TestAccSpreadAdoptsExistingTargets(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`
		resource "terraform_data" "server" {
		  for_each         = { a = "y", b = "y" }
		  triggers_replace = each.value
		}`)
	w.Apply()
	w.Config(spread(`["a", "b"]`, `["x", "y"]`, `pins = { a = "y", b = "y" }`)).Plan().Does(actions{theSpread: create})
	w.Config(spread(`["a", "b"]`, `["x", "y"]`, "") + importBlock(theSpread, `jsonencode({ a = "y", b = "y" })`)).
		Plan().Does(actions{theSpread: update}).Apply()
}

func TestAccSpreadOverNewResources(t *testing.T) {
	t.Parallel()
	config := func(keys string, subnets int) string {
		return fmt.Sprintf(`resource "terraform_data" "subnet" { count = %d }`, subnets) +
			spread(keys, `terraform_data.subnet[*].id`, "")
	}
	w := acctest.New(t).Config(config(`["a"]`, 1))
	w.Plan().Does(actions{"terraform_data.subnet[0]": create, theSpread: create, server("a"): create}).Apply()
	w.Config(config(`["b", "a"]`, 2)).Plan().Does(actions{
		"terraform_data.subnet[1]": create, theSpread: update, server("b"): create,
	}).Apply()
	w.Plan().DoesNothing()
}
