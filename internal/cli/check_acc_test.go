package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func TestAccCheckUnderCount(t *testing.T) {
	t.Parallel()
	for argument, ending := range map[string]string{"triggers_replace": ".\n", "input": ". The object there is kept"} {
		t.Run(argument, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t).Config(`
				variable "users" { type = list(string) }
				resource "terraform_data" "u" {
				  count = length(var.users)
				  ` + argument + ` = var.users[count.index]
				}`)
			w.Vars(`users = ["alice", "bob", "carol", "dave"]`).Apply()
			run(t, w, 0, "check", "--", `-var=users=["alice","bob","carol"]`)
			run(t, w, 0, "check", "--", `-var=users=["alice","bob","carol","dave","erin"]`, "-detailed-exitcode")

			w.Vars(`users = ["alice", "carol", "dave"]`)
			acctest.Says(t, run(t, w, 2, "check"),
				`"carol" moves from u[2] to u[1], replacing "bob"`+ending,
				`"dave" moves from u[3] to u[2], replacing "carol"`+ending)
			acctest.Says(t, run(t, w, 2, "migrate", "--forget"), "Run fix")
			wantNoMovedFile(t, w)
		})
	}
}

func TestAccCheckCatchesAnotherWorkspacesMoves(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count"))
	w.Vars(users("ann ben")).Apply()
	w.Config(repeated(usersAndPasswords, "u.name")).File("moved.tf", `
		moved {
		  from = terraform_data.user[0]
		  to   = terraform_data.user["ben"]
		}
		moved {
		  from = terraform_data.user[1]
		  to   = terraform_data.user["ann"]
		}`)
	acctest.Says(t, run(t, w, 2, "check"),
		`"ann" moves from user["ben"] to user["ann"], replacing "ben"`, "Correct any moved block")
}

func wantNoMovedFile(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(w.Dir, "moved.tf")); err == nil {
		t.Errorf("moved.tf was written:\n%s", w.Read("moved.tf"))
	}
}

func TestAccCheckReadsSavedPlansAndMasksSecrets(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "tokens" { sensitive = true }
		resource "terraform_data" "u" {
		  count = nonsensitive(length(var.tokens))
		  input = var.tokens[count.index]
		}`)
	w.Vars(`tokens = ["hunter1", "hunter2", "hunter3"]`).Apply()
	w.Vars(`tokens = ["hunter1", "hunter3"]`).Plan()
	w.File("plan.json", w.Must("show", "-json", testbed.PlanFile))
	want := run(t, w, 2, "check", "--plan", "plan.json")
	acctest.Says(t, want, "(sensitive value) moves from u[2] to u[1], replacing (sensitive value)")
	acctest.NeverSays(t, want+run(t, w, 2, "migrate", "--format", "json"), "hunter")

	piped := command(t, w, "check", "--plan", "-")
	piped.Stdin = bytes.NewReader([]byte(w.Read(testbed.PlanFile)))
	if got, _ := piped.Output(); string(got) != want || run(t, w, 2, "check", "--plan", testbed.PlanFile) != want {
		t.Errorf("a saved plan gives another result than its JSON:\n%s", got)
	}
}

func TestAccCheckRefusesWhatIsNotAPlan(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "fine" { default = true }
		resource "terraform_data" "u" {
		  lifecycle {
		    precondition {
		      condition     = var.fine
		      error_message = "Not fine."
		    }
		  }
		}`)
	w.Apply()
	w.Refuses("plan -var=fine=false -out=errored", "Not fine.")
	w.File("state.json", w.Must("show", "-json")).File("log.json", w.Must("plan", "-json")).File("plan.txt",
		w.Must("plan"))
	w.File("cut", w.Read("errored")[:100])
	for file, phrase := range map[string]string{
		"state.json": "a state, not a plan", "terraform.tfstate": "a state, not a plan",
		"log.json": "the log that plan -json prints",
		"plan.txt": "not a JSON object", "errored": "an errored plan", "cut": "show failed",
	} {
		acctest.Says(t, run(t, w, 1, "check", "--plan", file), phrase)
	}
	acctest.Says(t, run(t, w, 1, "check", "--", "-var=fine=false"), "plan failed", "Not fine.")
}
