package cli_test

import (
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

func TestAccCheckSeesOneTierTakeAnothersRanges(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for _, bits := range []string{"8", "ceil(log(2 * length(var.zones), 2))"} {
		w := acctest.Bare(t).Config(strings.ReplaceAll(`
			variable "zones" { default = ["a", "b"] }
			resource "terraform_data" "public" {
			  count            = length(var.zones)
			  triggers_replace = { zone = var.zones[count.index], cidr = cidrsubnet("10.0.0.0/16", BITS, count.index) }
			}
			resource "terraform_data" "private" {
			  count            = length(var.zones)
			  triggers_replace = { zone = var.zones[count.index], cidr = cidrsubnet("10.0.0.0/16", BITS, count.index + length(var.zones)) }
			}`, "BITS", bits))
		w.Apply()
		acctest.Says(t, run(t, w.Vars(`zones = ["a", "b", "c", "d"]`), 2, "check"),
			"renumbered private[0]", "takes what it has now")
	}
}

func TestAccCheckSeesANewItemTakeALeftoverObject(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/strings.tf") +
		"resource \"terraform_data\" \"password\" {\n  count = length(var.names)\n}\n")
	w.Apply()
	run(t, w, 0, "fix", "--keys=numbers")
	w.Apply()
	w.Vars(namesWithoutBen).Apply("-target=terraform_data.user")
	run(t, w, 0, "check")
	acctest.Says(t, run(t, w.Vars(`names = ["cat", "ann", "dave"]`), 2, "check"), `leftover password["1"]`,
		"Apply once without the new item")
}

func TestAccCheckSeesWhatAnUpgradeDefers(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.Bare(t).File("team/main.tf", testdata(t, "names/strings.tf")).
		File("other.tfstate",
			`{"version":4,"serial":1,"lineage":"a","outputs":{"image":{"value":"v1","type":"string"}}}`).Config(`
		module "team" { source = "./team" }
		data "terraform_remote_state" "images" {
		  backend    = "local"
		  config     = { path = "other.tfstate" }
		  depends_on = [module.team]
		}
		resource "terraform_data" "server" { triggers_replace = data.terraform_remote_state.images.outputs.image }`)
	w.Apply()
	execute(t, w.In("team"), 0, w.Provider, "fix", "--no-plan", "--cli", "none", "--up-to", "3")
	w.InitWith()
	acctest.Says(t, run(t, w, 2, "check"), "deferred server",
		"waits for the new module.team.keyed_count.names[0]", "-target='module.team'")
	w.Apply("-target=module.team")
	w.Plan().DoesNothing()
}

func TestAccCheckSeesAShiftInsideAResource(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "disks" { default = ["os", "logs", "data", "swap"] }
		locals { disks = [for name in var.disks : { label = name, size = 10 }] }
		resource "terraform_data" "resized" { input = local.disks }
		resource "terraform_data" "rebuilt" { triggers_replace = local.disks }`)
	w.Apply()
	acctest.NeverSays(t, run(t, w.Vars(`disks = ["os", "logs", "data"]`), 0, "check"), "Note")
	acctest.Says(t, run(t, w.Vars(`disks = ["os", "data", "swap"]`), 2, "check"),
		"nested rebuilt: what is at triggers_replace[2] passes to triggers_replace[1]", "Note: terraform_data.resized")
	w.Plan()
	acctest.Says(t, inProcess(t, 0, []byte(w.Must("show", "-json", "saved.tfplan")), "check", "--plan", "-"),
		"was not judged")
}

func TestAccCheckPointsAtTheCallerOfAnUnknownCount(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).File("m/main.tf",
		"variable \"id\" {}\nresource \"terraform_data\" \"link\" { count = var.id != \"\" ? 1 : 0 }").Config(`
		resource "terraform_data" "key" {}
		module "m" {
		  source = "./m"
		  id     = terraform_data.key.id
		}`)
	acctest.Says(t, run(t, w, 1, "check"), "Invalid count argument",
		"main.tf:5: id of module.m holds an ID from terraform_data.key")
}

func TestAccAScriptGetsTheVariablesThatTheStateNeeds(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	if !acctest.IsOpenTofu(t) {
		t.Skip("only OpenTofu encrypts its state")
	}
	w := acctest.Bare(t).File("net/main.tf", zonesModule).Vars(`zones = ["east", "north", "west"]`).Config(zonesCall + `
		variable "salt" {}
		variable "passphrase" { sensitive = true }
		terraform {
		  encryption {
		    key_provider "pbkdf2" "this" {
		      passphrase = "${var.passphrase}-${var.salt}"
		      iterations = 200000
		    }
		    method "aes_gcm" "this" { keys = key_provider.pbkdf2.this }
		    state { method = method.aes_gcm.this }
		  }
		}`)
	variables := []string{"-var=passphrase=hunter2-hunter2-hunter2", "-var", "salt=pepper"}
	w.InitWith(variables...)
	w.Apply(variables...)
	saveScript(t, w.Vars(`zones = ["east", "west"]`), "reindex.sh", 0, append([]string{"--"}, variables...)...)
	acctest.NeverSays(t, w.Read("reindex.sh"), "hunter2")
	acctest.Says(t, execute(t, w, 1, "sh", "reindex.sh"), "Set TF_VAR_passphrase first")
	execute(t, w, 0, "env", "TF_VAR_passphrase=hunter2-hunter2-hunter2", "sh", "reindex.sh")
	run(t, w, 0, "check", append([]string{"--"}, variables...)...)
}
