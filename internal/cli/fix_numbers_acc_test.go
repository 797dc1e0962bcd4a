package cli_test

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// realChanges returns what a plan does to objects other than this provider's.
func realChanges(plan acctest.Plan) []string {
	var changes []string
	for address, action := range testbed.ActionsOf(plan.JSON) {
		if action != testbed.Keep && !strings.Contains(address, "keyed_") {
			changes = append(changes, string(action)+" "+strings.ReplaceAll(address, "terraform_data.", ""))
		}
	}
	slices.Sort(changes)
	return changes
}

// wantOnlyDestroyed asserts that the next plan destroys these, and does nothing else.
func wantOnlyDestroyed(t *testing.T, w *acctest.Workspace, addresses string, args ...string) acctest.Plan {
	t.Helper()
	var want []string
	for address := range strings.FieldsSeq(strings.ReplaceAll(addresses, "'", `"`)) {
		want = append(want, "destroy "+address)
	}
	slices.Sort(want)
	plan := w.Plan(args...)
	if diff := cmp.Diff(want, realChanges(plan)); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
	return plan
}

// wantHarmlessUpgrade applies the next plan, and asserts that every object and every
// output is as it was.
func wantHarmlessUpgrade(t *testing.T, w *acctest.Workspace, args ...string) {
	t.Helper()
	ids, outputs := slices.Sorted(maps.Values(w.IDs())), string(w.State().Outputs)
	wantOnlyDestroyed(t, w, "", args...).Apply()
	if diff := cmp.Diff(ids, slices.Sorted(maps.Values(w.IDs()))) +
		cmp.Diff(outputs, string(w.State().Outputs)); diff != "" {
		t.Errorf("IDs and outputs (-before +after):\n%s", diff)
	}
}

func TestAccFixWithNumbers(t *testing.T) {
	t.Parallel()
	const withoutBen = `names = ["ann", "cat"]`
	for name, c := range map[string]struct{ fewer, destroyed string }{
		"conditions": {withoutBen, "user['1'] password['1'] login['1']"},
		"parallel":   {withoutBen, "disk['1'] mount['1'] gateway['1']"},
		"sizes": {withoutBen + "\nnumber_of_ids = 2",
			"source['ben'] attachment['1'] seat['1'] grant['2'] grant['3'] quota['1']"},
		"references":     {`names = ["k", "i", "h", "g", "f", "e", "d", "c", "b", "a"]`, "u['1']"},
		"meta-arguments": {withoutBen, "user['1'] session['1']"},
		"index-keys":     {withoutBen, "user['1'] key['1'] mail['1']"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t).Config(testdata(t, "numbers/"+name+".tf"))
			w.Apply()
			if name == "meta-arguments" && !acctest.AtLeast(t, "1.6.0") {
				unchangedBy(t, w.Dir, func() {
					acctest.Says(t, run(t, w, 2, "fix", "--keys", "numbers"), "Delete its import block")
				})
				return
			}
			acctest.Says(t, run(t, w, 0, "fix", "--keys", "numbers"), "0 left", "proved")
			golden(t, "numbers-"+name+".tf", w.Read("main.tf"))
			if name != "references" { // That one has syntax that fmt would modernise.
				w.Must("fmt", "-check")
			}
			wantHarmlessUpgrade(t, w)
			unchangedBy(t, w.Dir, func() { acctest.Says(t, run(t, w, 0, "fix"), "Nothing to fix") })
			wantOnlyDestroyed(t, w.Vars(c.fewer), c.destroyed).Apply()
			w.Plan().DoesNothing()
			w.Must("destroy", "-auto-approve")
		})
	}
}

func TestAccOneFixedModuleServesEveryCaller(t *testing.T) {
	t.Parallel()
	const root = `
		variable "red" {}
		variable "blue" {}
		module "red" {
		  source = "./team"
		  names  = var.red
		}
		module "blue" {
		  source = "./team"
		  names  = var.blue
		}
		output "ids" { value = [module.red.ids, module.blue.ids] }`
	team := testdata(t, "names/strings.tf") +
		"\nresource \"terraform_data\" \"password\" {\n  count = length(var.names)\n}\n"
	lists := map[string][2]string{
		"default": {`["a", "b", "c"]`, `[]`}, "prod": {`["c", "x", "a"]`, `["p", "q"]`},
		"large": {`["a", "b", "c", "d", "e"]`, `[]`},
	}
	w := acctest.Bare(t).Config(root).File("team/main.tf", team)
	choose := func(workspace string) *acctest.Workspace {
		w.Must("workspace select", "-or-create", workspace)
		return w.Vars(fmt.Sprintf("red = %s\nblue = %s", lists[workspace][0], lists[workspace][1]))
	}
	for workspace := range lists {
		choose(workspace).Apply()
	}

	author := exec.CommandContext(t.Context(), w.Provider, "fix", "--no-plan", "--up-to", "3")
	author.Dir, author.Env = w.Dir+"/team", []string{"PATH="}
	if out, err := author.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	w.InitWith()
	for workspace, fewer := range map[string]string{"default": `["a", "c"]`, "prod": `["c", "a"]`} {
		run(t, choose(workspace), 0, "check")
		wantHarmlessUpgrade(t, w)
		wantOnlyDestroyed(t, w.Vars("red = "+fewer+"\nblue = "+lists[workspace][1]),
			"module.red.user['1'] module.red.password['1']")
	}

	lists["fresh"] = lists["default"]
	if plan := choose("fresh").Plan(); len(realChanges(plan)) != 6 ||
		strings.Contains(plan.Text, "module.blue.keyed_count") {
		t.Errorf("a fresh install plans:\n%s", plan.Text)
	}

	acctest.Says(t, choose("large").Plan().Text, "More items than the moved blocks cover")
	acctest.Says(t, run(t, w, 2, "check"), `password[4] is destroyed, and created again as password["4"]`)
	acctest.Says(t, run(t, w, 0, "migrate"), "4 to move", "proved")
	wantHarmlessUpgrade(t, w)
}

func TestAccFixWorksWithPendingChangesAndWithNoState(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for _, keys := range []string{"numbers", "auto"} {
		fresh := acctest.Bare(t).Config(testdata(t, "names/users.tf"))
		acctest.Says(t, run(t, fresh, 0, "fix", "--keys", keys), "proved")

		w := acctest.Bare(t).Config(testdata(t, "names/users.tf"))
		w.Apply()
		w.Vars(
			`users = [{ name = "cat", team = "sec" }, { name = "ben", team = "web" }, { name = "ann", team = "ops" }, { name = "zed", team = "ops" }]`)
		acctest.Says(t, run(t, w, 0, "fix", "--keys", keys), "proved")
		if changes := strings.Join(realChanges(w.Plan()), " "); strings.Count(changes, "create") != 4 ||
			strings.Count(changes, "update") != 1 || strings.Count(changes, "[") != 5 {
			t.Errorf("with %s: %s", keys, changes)
		}

		renamed := acctest.Bare(t).Config(testdata(t, "names/strings.tf"))
		renamed.Apply()
		run(t, renamed.Vars(`names = ["cat", "benjamin", "ann"]`), 0, "fix", "--keys", keys)
		if changes := realChanges(renamed.Plan()); len(changes) != 1 || !strings.HasPrefix(changes[0], "replace user") {
			t.Errorf("with %s: %s", keys, changes)
		}
	}
}

func TestAccFixChangesNothingUnlessItIsProved(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	refuses := func(w *acctest.Workspace, status int, phrase string, args ...string) {
		t.Helper()
		w.Init()
		unchangedBy(t, w.Dir, func() { acctest.Says(t, run(t, w, status, "fix", args...), phrase) })
	}
	w := acctest.Bare(t).Config(testdata(t, "names/strings.tf"))
	w.Apply()
	refuses(w, 1, "does not plan as it is", "--", "-var=absent=1")
	refuses(w, 1, "The plan is partial", "--", "-refresh-only")
	refuses(w, 2, "Undo the edit", "--keys", "numbers", "--", `-var=names=["cat","ann"]`)
	// This reads the very file that is rewritten.
	refuses(w.File("size.tf", `output "size" { value = length(file("main.tf")) }`), 1, `The output "size" would change`)

	w.File("size.tf", `module "later" { source = "./later" }`).File("later/main.tf", "")
	refuses(w, 1, "This folder is not initialised")
}

func TestAccFixPrintsADiffThatGitApplies(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(strings.TrimSpace(testdata(t, "names/users.tf"))).File("out é.tf",
		`output "first" { value = terraform_data.user[0].id }`)
	w.Apply()
	var diff []byte
	unchangedBy(t, w.Dir, func() { diff, _ = command(t, w, "fix", "--dry-run").Output() })
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = w.Dir, strings.NewReader(string(diff))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, out, diff)
	}
	w.InitWith()
	wantHarmlessUpgrade(t, w)
	acctest.Says(t, run(t, w, 0, "fix"), "Nothing to fix")
}
