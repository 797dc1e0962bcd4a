package cli_test

import (
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

const oneResource = `resource "terraform_data" "u" {
  REPEAT
  triggers_replace = ITEM
}
`

// rekeyed returns a workspace whose users were applied under count, and are now
// under for_each.
func rekeyed(t *testing.T) *acctest.Workspace {
	t.Helper()
	w := acctest.Bare(t).Config(repeated(oneResource, "count")).Vars(`users = ["ann", "ben"]`)
	w.Apply()
	return w.Config(repeated(oneResource, "u"))
}

func TestAccAMoveThatIsReplacedIsNotProved(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.New(t).Config(`
		resource "terraform_data" "subnet" {
		  count            = 3
		  input            = ["web", "app", "db"][count.index]
		  triggers_replace = cidrsubnet("10.0.0.0/16", 8, count.index)
		}`)
	w.Apply()
	w.Config(`
		resource "keyed_slots" "subnets" { keys = keys({ web = 1, app = 1, db = 1 }) }
		resource "terraform_data" "subnet" {
		  for_each         = keyed_slots.subnets.slots
		  input            = each.key
		  triggers_replace = cidrsubnet("10.0.0.0/16", 8, each.value)
		}`)
	for _, args := range []string{"check", "migrate --dry-run", "migrate", "check", "migrate"} {
		out := run(t, w, 2, strings.Fields(args)[0], strings.Fields(args)[1:]...)
		acctest.Says(t, out, `subnet["web"] is moved, but replaced: triggers_replace`)
		acctest.NeverSays(t, out, "proved")
	}
	acctest.Says(t, run(t, w, 2, "check", "--format", "json"), `"replaced": [`, `"attributes": [ "triggers_replace" ]`)
	acctest.Says(t, run(t, w, 0, "check", "--allow", "terraform_data.subnet"), "3 findings accepted")
}

func TestAccMigrateWritesTheMovesThatRenamedImplies(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.New(t).Config(`
		variable "names" { default = ["a", "orders"] }
		resource "keyed_slots" "this" {
		  keys    = var.names
		  renamed = { orders = "sales" }
		}
		resource "terraform_data" "u" { for_each = keyed_slots.this.slots }`)
	w.Apply()
	run(t, w.Vars(`names = ["a", "sales"]`), 2, "check")
	run(t, w, 0, "migrate")
	w.Plan().Does(testbed.Actions{"keyed_slots.this": testbed.Update, full(`u["sales"]`): testbed.Keep})
}

func TestAccMigrateSplitsABlock(t *testing.T) {
	t.Parallel()
	w := rekeyed(t).Vars(`users = ["ann"]`).File("admin.tf", `
		resource "terraform_data" "admin" {
		  for_each         = toset(["ben"])
		  triggers_replace = each.key
		}`)
	run(t, w, 0, "migrate")
	wantMoved(t, w, renames{"u[0]": `u["ann"]`, "u[1]": `admin["ben"]`}, nil)
}

func TestAccAMoveThatTheCLIDoesNotMakeIsNeverClean(t *testing.T) {
	t.Parallel()
	w := rekeyed(t).File("child/main.tf", "").File("child.tf", `module "child" { source = "./child" }`)
	w.Must("get")
	acctest.Says(t, run(t, w, 1, "migrate", "--out", "child/moved.tf"), "addresses from the root module")
	acctest.Says(t, run(t, w, 1, "migrate", "--out", "override.tf"), "override file")
	acctest.Says(t, run(t, w, 2, "migrate", "--out", "moved.txt"), "which the CLI does not read")
	if acctest.IsOpenTofu(t) {
		acctest.Says(t, run(t, w.File("moved.tofu", ""), 1, "migrate"), "hides it")
		run(t, w, 0, "migrate", "--out", "moved.tofu")
	} else {
		acctest.Says(t, run(t, w, 1, "migrate", "--out", "moved.tofu"), "Terraform does not read moved.tofu")
		acctest.Says(t, run(t, w.File("moved.tofu", w.Read("moved.txt")), 0, "migrate"), "2 to move", "proved")
	}
	w.Plan().DoesNothing()
}

func TestAccAPartialPlanSaysSo(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(oneResource, "count") + `resource "terraform_data" "other" {}`).Vars(
		`users = ["ann", "ben"]`)
	w.Apply()
	acctest.NeverSays(t, run(t, w, 0, "check"), "partial")
	acctest.Says(t, run(t, w.Vars(`users = ["ben"]`), 0, "check", "--", "-target=terraform_data.other"),
		"This plan is partial")
}

func TestAccForgettingKeepsTheImpliedMove(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(`resource "terraform_data" "u" { count = 2 }`)
	w.Apply()
	id := w.IDs()[full("u[0]")]
	w.Config(`resource "terraform_data" "u" {}`)
	if !acctest.AtLeast(t, "1.11") {
		acctest.Says(t, run(t, w, 1, "migrate", "--forget"), "needs Terraform or OpenTofu 1.11")
		return
	}
	run(t, w, 0, "migrate", "--forget")
	if w.Apply(); len(w.IDs()) != 1 || w.IDs()[full("u")] != id {
		t.Errorf("got %v, want only %s", w.IDs(), id)
	}

	switchedOff := []string{`for_each = {}`}
	if acctest.IsOpenTofu(t) {
		switchedOff = append(switchedOff, "\nlifecycle { enabled = false }\n")
	}
	for _, off := range switchedOff {
		w.Config(`resource "terraform_data" "u" { `+off+` }`).File("moved.tf", "")
		if acctest.Says(t, run(t, w, 1, "migrate", "--forget"), "it has no key"); w.Read("moved.tf") != "" {
			t.Errorf("moved.tf was written:\n%s", w.Read("moved.tf"))
		}
	}
}

// TestAccOpenTofu has the plans that only OpenTofu can make.
func TestAccOpenTofu(t *testing.T) {
	t.Parallel()
	w := rekeyed(t)
	if !acctest.IsOpenTofu(t) {
		// Terraform must not be taken for it, whatever files lie around.
		acctest.Says(t, run(t, w.File("moved.tofu", "not HCL {"), 0, "migrate"), "proved")
		return
	}
	w = acctest.Bare(t).Config(repeated(oneResource, "count")).File("secret.tfvars",
		`passphrase = "a long enough passphrase"`).File("encryption.tf", `
		variable "passphrase" { sensitive = true }
		terraform {
		  encryption {
		    key_provider "pbkdf2" "this" {
		      passphrase = var.passphrase
		      iterations = 200000
		    }
		    method "aes_gcm" "this" { keys = key_provider.pbkdf2.this }
		    plan { method = method.aes_gcm.this }
		  }
		}`).Vars(`users = ["ann", "ben"]`)
	w.InitWith("-var-file=secret.tfvars")
	w.Apply("-var-file=secret.tfvars")
	w.Vars(`users = ["ben"]`).Must("plan", "-var-file=secret.tfvars", "-out=encrypted")
	acctest.Says(t, run(t, w, 2, "check", "--", "-var-file=secret.tfvars"), `"ben" moves`)
	acctest.Says(t, run(t, w, 2, "check", "--plan", "encrypted", "--", "-var-file=secret.tfvars"), `"ben" moves`)
}
