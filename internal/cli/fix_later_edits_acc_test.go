package cli_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// A laterEdit is a module in testdata/later, and what an edit does once it is converted.
type laterEdit struct {
	// says is in the output of fix.
	flags, says string
	// edits maps the new variables to the plan's changes, or to "stop: " and its error.
	edits map[string]string
}

var laterEdits = map[string]laterEdit{
	"composite": {says: "To accept that, pass --key terraform_data.db=app,env", edits: map[string]string{
		"sizes = [200, 100, 10, 10]": "update db['0'] update db['1']",
		"sizes = [20, 100, 10, 10]":  "update db['0'] update db['1']",
	}},
	"not-identity": {says: "nothing in its items names an object", edits: map[string]string{
		`sizes = ["medium", "large"]`: "update sized['0']",
		`apps = [{ id = "a", display_name = "New" }, { id = "b", display_name = "B" }]`: "update app['a']",
	}},
	"split-text": {says: "only a piece of each item's text names an object", edits: map[string]string{
		`disks = ["a:9", "b:2", "c:3"]`: "update disk['0']",
		`disks = ["a:1", "c:3"]`:        "destroy disk['1']",
	}},
	"pool": {says: "it picks from a pool", edits: map[string]string{
		`hosts = ["b", "c"]`: "destroy disk['0'] destroy host['0']",
	}},
	"parallel": {says: "edited together", edits: map[string]string{
		"names = [\"a\", \"c\"]\nsizes = [1, 3]": "destroy module.m.disk['1'] destroy module.m.password['1']",
		`names = ["a", "c"]`:                     "stop: sizes was not edited with the other lists",
	}},
	"copies": {edits: map[string]string{
		"n = 3\nimages = [\"v2\", \"v2\", \"v2\"]": "create node['2'] update node['0'] update node['1']",
	}},
	"ports": {flags: "--no-plan",
		says: "input of terraform_data.service is computed from the item's position", edits: map[string]string{
			`names = ["a", "c"]`: "destroy service['1'] update service['2']",
		}},
	"packed": {says: "is computed from the item's position", edits: map[string]string{
		`public = ["b"]`: "destroy public['a'] update private['c'] update public['b']",
	}},
	"default-name": {edits: map[string]string{
		`rules = [{ port = "80" }, { port = "443" }]`: "destroy rule['0']",
	}},
	"types": {flags: "--keys=names", edits: map[string]string{
		`rules = [{ name = "a", port = 22 }, { name = "b", port = "any" }]`: "update audit['b'] update rule['b']",
	}},
	"clock": {edits: map[string]string{"": ""}},
}

func TestAccLaterEditsAreNoWorseThanUnderCount(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for name, c := range laterEdits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := fromArchive(t, "later/"+name)
			w.Apply()
			acctest.Says(t, run(t, w, 0, "fix", cmp.Or(c.flags, "--keys=auto")), c.says)
			if c.flags == "--no-plan" {
				w.InitWith()
			}
			wantHarmlessUpgrade(t, w)
			if moves := filesIn(t, w.Dir)["moved.tf"]; !strings.Contains(moves, "Keep them") {
				w.File("moved.tf", "")
			}
			for variables, want := range c.edits {
				if phrase, stops := strings.CutPrefix(want, "stop: "); stops {
					w.Vars(variables).Refuses("plan", phrase, "KEYED_ON_DOUBT")
				} else if got := strings.Join(realChanges(w.Vars(variables).Plan()), " "); strings.ReplaceAll(got,
					`"`, "'") != want {
					t.Errorf("%s: got %s, want %s", variables, got, want)
				}
			}
		})
	}
}

func TestAccFixAddsNoDependency(t *testing.T) {
	t.Parallel()
	w := fromArchive(t, "later/dependencies")
	w.Apply()
	run(t, w, 0, "fix", "--keys=numbers")
	wantHarmlessUpgrade(t, w)
	var createdFirst []string
	for _, r := range w.State().Resources {
		if r.Type == "terraform_data" && r.Instances[0].IsCreatedFirst {
			createdFirst = append(createdFirst, r.Name)
		}
	}
	if !slices.Equal(createdFirst, []string{"server"}) {
		t.Errorf("only the servers should be created first, not %v", createdFirst)
	}
	w.Vars(`token = "hunter2"`).Plan()
}

func TestAccOutputsSurviveARefreshAndATarget(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/users.tf"))
	w.Apply()
	outputs := string(w.State().Outputs)
	run(t, w, 0, "fix", "--keys=numbers")
	if w.Apply("-refresh-only"); string(w.State().Outputs) != outputs {
		t.Errorf("the outputs became %s", w.State().Outputs)
	}
	w.Apply()
	w.Must("state rm", `terraform_data.password["1"]`)
	w.Must("plan", "-refresh-only") // Terraform 1.8 cannot apply a refresh that changes only outputs.
	w.Apply(`-target=terraform_data.password["0"]`)
}

func TestAccFixGivesNoSecretAway(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--keys=auto", "--no-plan"} {
		w := fromArchive(t, "later/secrets")
		w.Apply()
		printed := run(t, w, 2, "fix", flag)
		acctest.Says(t, printed, "3 blocks converted, 1 left", "nothing that tells its items apart is in the state")
		w.InitWith()
		upgrade := w.Plan()
		upgrade.Apply()
		acctest.NeverSays(t, printed+upgrade.Text+w.Vars("first = 1").Plan().Text, "masked-", "unstored-")
		acctest.NeverSays(t, w.Read("terraform.tfstate"), "unstored-")
	}
}

func TestAccOneFamilyThatFailsDoesNotUndoTheRest(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := fromArchive(t, "later/unprovable")
	w.Apply()
	// The wrapper makes each plan take a new second, and rejects the rewrite of one block.
	cli := wrap(t, w,
		`if [ $1 = plan ]; then sleep 1; if grep -q for_each rejected.tf; then echo "Error: Not this one" >&2; exit 1; fi; fi`)
	acctest.Says(t, run(t, w, 2, "fix", "--plain", "--cli", cli),
		"terraform_data.user: names", "1 block converted, 2 left",
		"input of terraform_data.stamped[0] would change", `The CLI said "Not this one"`)
}

func TestAccFixValidatesWhereItMakesNoPlan(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/strings.tf"))
	acctest.Says(t, run(t, w, 0, "fix", "--no-plan"), "the new code passes validate")
	if files := filesIn(t, w.Dir); len(files) != 3 {
		t.Errorf("want main.tf, moved.tf and versions.tf, got %v", files)
	}
	w = acctest.Bare(t).Config(testdata(t, "names/strings.tf"))
	w.Init()
	w.File("later.tf", `module "later" { source = "./later" }`).File("later/main.tf", "")
	acctest.Says(t, run(t, w, 0, "fix", "--no-plan"), "not validated, because the folder is not initialised")
}
