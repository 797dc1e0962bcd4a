package cli_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

var environments = map[string]string{"dev": `["ann", "ben"]`, "prod": `["ben", "cat", "ann"]`, "test": `["zed", "ben"]`}

// threeRoots returns a repository in which each environment has applied one shared module.
func threeRoots(t *testing.T) *acctest.Workspace {
	t.Helper()
	w := acctest.Bare(t).File("modules/team/main.tf", testdata(t, "names/strings.tf"))
	for name, names := range environments {
		w.In("envs/" + name).Vars("names = " + names).Config(`
			variable "names" {}
			module "team" {
			  source = "../../modules/team"
			  names  = var.names
			}`).Apply()
	}
	return w
}

func TestAccThreeRootsShareAModule(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := threeRoots(t)
	acctest.Says(t, run(t, w, 0, "fix", "--dry-run", "envs/dev", "envs/prod"),
		"envs/test uses its module too", "numbers from")
	counting := wrap(t, w, `echo $1 >>commands`)
	acctest.Says(t, run(t, w, 0, "fix", "--cli", counting, "envs/dev", "envs/prod", "envs/test"),
		"envs/prod: Planning", "1 block converted", "names from", "each of the 3 roots")
	for name := range environments {
		root := w.In("envs/" + name)
		if commands := root.Read("commands"); strings.Count(commands, "plan") > 3 || strings.Count(commands, "init") > 1 {
			t.Errorf("%s ran:\n%s", name, commands)
		}
		wantHarmlessUpgrade(t, root)
		fewer := strings.NewReplacer(`"ben", `, "", `, "ben"`, "").Replace(environments[name])
		wantOnlyDestroyed(t, root.Vars("names = "+fewer), "module.team.user['ben']")
	}
}

func TestAccAFailureInTheLastRootLeavesEveryFile(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := threeRoots(t)
	refuses := func(args string, phrases ...string) {
		t.Helper()
		unchangedBy(t, w.Dir, func() {
			acctest.Says(t, run(t, w, 1, "fix", strings.Fields("envs/dev envs/prod "+args)...), phrases...)
		})
	}
	// This output reads the very file that is rewritten.
	w.File("envs/test/size.tf", `output "size" { value = length(file("../../modules/team/main.tf")) }`)
	refuses("envs/test", "In envs/test", `The output "size" would change`)
	w.File("envs/test/size.tf", `output "size" { value = var.absent }`)
	refuses("envs/test", "In envs/test", "does not plan as it is")
	refuses("modules/team", "modules/team is no root")
	refuses("modules", "There is no configuration in modules")
}

func TestAccWorkspacesGetTheMovesThatTheyNeed(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	wantWorkspacesToGetTheirMoves(t, acctest.Bare(t))
}

func wantWorkspacesToGetTheirMoves(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	w.Config(testdata(t, "names/strings.tf") + `
		locals { hosts = ["www", "api"] }
		resource "terraform_data" "record" {
		  count            = length(local.hosts)
		  triggers_replace = "${local.hosts[count.index]}.example.com"
		}`)
	lists := map[string][]string{"default": {"ben", "ann"}, "prod": {"ben", "b", "c", "d", "e"}}
	choose := func(workspace string, from int) *acctest.Workspace {
		w.Must("workspace select", "-or-create", workspace)
		return w.Vars(`names = ["` + strings.Join(lists[workspace][from:], `", "`) + `"]`)
	}
	choose("prod", 0).Apply()
	choose("default", 0).Apply()
	acctest.Says(t, run(t, w, 0, "fix"), "several workspaces", "terraform_data.record: names from local.hosts")
	if moves := w.Read("moved.tf"); strings.Count(moves, "moved {") != 5+2 ||
		!strings.Contains(w.Read("main.tf"), "toset(local.hosts)") {
		t.Errorf("want five moves to numbers and two to names:\n%s\n%s", moves, w.Read("main.tf"))
	}
	for workspace := range lists {
		wantOnlyDestroyed(t, choose(workspace, 0), "").Apply()
		wantOnlyDestroyed(t, choose(workspace, 1), "user['0']")
	}
}

func TestAccFromCountToNumbersToNamesToPlain(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/users.tf"))
	with := func(names string) *acctest.Workspace {
		var users []string
		for name := range strings.FieldsSeq(names) {
			users = append(users, fmt.Sprintf(`{ name = %q, team = "ops" }`, name))
		}
		return w.Vars("users = [" + strings.Join(users, ", ") + "]")
	}
	objectsOf := func(key string) (ids []string) {
		all := w.IDs()
		for _, address := range slices.Sorted(maps.Keys(all)) {
			if strings.HasSuffix(address, "["+key+"]") && !strings.HasPrefix(address, "keyed_") {
				ids = append(ids, all[address])
			}
		}
		return ids
	}
	with("ann ben cat dan").Apply()
	cats := objectsOf("2")
	for _, step := range []struct{ flag, says, next string }{
		{"--keys=numbers", "numbers from", "dan cat eve ben"},
		{"--keys=names", "names from", "fay cat dan"},
		{"--plain", "names from", "cat"},
	} {
		acctest.Says(t, run(t, w, 0, "fix", step.flag), "4 blocks converted", step.says, "proved")
		golden(t, "from-count"+strings.TrimPrefix(step.flag, "-")+".tf", w.Read("main.tf"))
		wantHarmlessUpgrade(t, w)
		if step.flag == "--keys=numbers" {
			with("ben cat dan").Apply()
		}
		with(step.next).Apply()
	}
	if diff := cmp.Diff(cats, objectsOf(`"cat"`)); diff != "" || len(cats) != 4 {
		t.Errorf("cat's objects (-first +last):\n%s", diff)
	}
	for name, text := range filesIn(t, w.Dir) {
		if strings.HasSuffix(name, ".tf") {
			acctest.NeverSays(t, text, "keyed")
		}
	}
}

func TestAccLabelsKeepTheirNumbersUnderNames(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/labels.tf"))
	w.Apply()
	run(t, w, 0, "fix", "--keys=numbers")
	w.Apply()
	w.Vars(`names = ["ann", "ben"]`).Apply()
	unchangedBy(t, w.Dir, func() { acctest.Says(t, run(t, w, 2, "fix", "--plain"), "it needs its numbers") })
	run(t, w, 0, "fix", "--keys=names", "--out", "moved.tf.json")
	wantHarmlessUpgrade(t, w)
	unchangedBy(t, w.Dir, func() { acctest.Says(t, run(t, w, 2, "fix", "--plain"), "remembers a value") })
}

func TestAccOneNodeLeavesAFleet(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "nodes" { default = 4 }
		locals { zones = ["a", "b", "c"] }
		resource "terraform_data" "node" {
		  count            = var.nodes
		  triggers_replace = ["node-${count.index}", element(local.zones, count.index)]
		}
		resource "terraform_data" "disk" {
		  count            = var.nodes
		  triggers_replace = element(terraform_data.node[*].id, count.index)
		}
		output "ids" { value = [terraform_data.node[*].id, terraform_data.disk[3].id] }`)
	w.Apply()
	acctest.Says(t, run(t, w, 0, "fix"), "Nothing to fix")
	acctest.Says(t, run(t, w, 0, "fix", "--only", "terraform_data.node"), "2 blocks converted", "local.retired")
	wantHarmlessUpgrade(t, w)
	acctest.NeverSays(t, w.Read("main.tf"), "keyed")
	retiring := regexp.MustCompile(`retired += \[]`).ReplaceAllString(w.Read("main.tf"), "retired = [1]")
	wantOnlyDestroyed(t, w.Config(retiring), "node['1'] disk['1']")
}

func TestAccNamesNeedEveryState(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/strings.tf"))
	acctest.Says(t, run(t, w, 0, "fix", "--dry-run"), "has no state", "--keys names", "up to 32 items")
	w.File("backend.tf", "terraform {\n backend \"local\" {}\n}").File("env/a.tfbackend", `path = "a.tfstate"`)
	w.InitWith("-backend-config=env/a.tfbackend")
	w.Apply()
	acctest.Says(t, run(t, w, 0, "fix", "--dry-run"), "an incomplete backend block", "up to 32 items")
	acctest.Says(t, run(t, w.File("env/b.tfbackend", `path = "b.tfstate"`), 0, "fix", "--dry-run"),
		"several .tfbackend files")
	acctest.Says(t, run(t, w, 0, "fix", "--dry-run", "--keys=names"), "names from")
}

func TestAccTestsAreConvertedAndPass(t *testing.T) {
	t.Parallel()
	w := fromArchive(t, "tested")
	acctest.Says(t, w.Must("test"), "3 passed")
	acctest.Says(t, run(t, w, 0, "fix", "--no-plan", "--out", "moved.tf.json"), "2 blocks converted",
		`Write required_version = ">= 1.1"`)
	w.InitWith()
	acctest.Says(t, w.Must("test"), "3 passed")
}
