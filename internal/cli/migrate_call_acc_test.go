package cli_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// fromGit returns a root that has applied a module from a git repository.
func fromGit(t *testing.T) *acctest.Workspace {
	t.Helper()
	module := acctest.Bare(t).Config(zonesModule + `
		resource "terraform_data" "network" { triggers_replace = "main" }
		output "ids" { value = terraform_data.subnet[*].id }`)
	execute(t, module, 0, "sh", "-c",
		"git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first")
	w := acctest.Bare(t).Vars(`zones = ["east", "north", "west"]`).File("outputs.tf",
		`output "ids" { value = module.net.ids }`)
	w.Config(strings.Replace(zonesCall, "./net", "git::file://"+module.Dir, 1)).Apply()
	return w
}

// wantObjectsKept applies the next plan, and asserts how many objects it destroys and creates.
func wantObjectsKept(t *testing.T, w *acctest.Workspace, destroyed, created int) {
	t.Helper()
	before := slices.Collect(maps.Values(w.IDs()))
	plan := w.Plan()
	run(t, w, 0, "check", "--plan", "saved.tfplan")
	plan.Apply()
	after := slices.Collect(maps.Values(w.IDs()))
	kept := slices.DeleteFunc(slices.Clone(before), func(id string) bool { return !slices.Contains(after, id) })
	if diff := cmp.Diff([]int{destroyed, created}, []int{len(before) - len(kept), len(after) - len(kept)}); diff != "" {
		t.Errorf("destroyed and created (-want +got):\n%s\n%s", diff, plan.Text)
	}
}

func TestAccRenamingACallUndoesAShift(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := fromGit(t)
	acctest.Says(t, run(t, w.Vars(`zones = ["east", "west"]`), 2, "check"), "--rename-call 'module.net=net_2'")
	unchangedBy(t, w.Dir, func() {
		acctest.Says(t, run(t, w, 0, "migrate", "--rename-call", "module.net=net_2", "--dry-run"),
			"to = module.net_2.terraform_data.subnet[1]", "A real run also renames")
	})
	from := "net"
	for i, edit := range []struct {
		zones              string
		destroyed, created int
	}{{`"east", "west"`, 3, 0}, {`"south", "east", "west"`, 0, 3}, {`"west", "south", "east"`, 0, 0}} {
		to := fmt.Sprint("net_", i+2)
		acctest.Says(t, run(t, w.Vars("zones = ["+edit.zones+"]"), 0, "migrate", "--rename-call", "module."+from+"="+to),
			"proved", "in main.tf and outputs.tf")
		wantObjectsKept(t, w, edit.destroyed, edit.created)
		from = to
	}
	acctest.Says(t, run(t, w, 1, "migrate", "--rename-call", "module."+from+"=net"),
		"Moved blocks still take objects from module.net")
}

func TestAccACallThatWasRenamedByHandGetsTheSameBlocks(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := fromGit(t).Vars(`zones = ["east", "west"]`)
	blocks := run(t, w, 0, "migrate", "--rename-call", "module.net=web", "--dry-run")
	w.Config(strings.Replace(w.Read("main.tf"), `"net"`, `"web"`, 1)).File("outputs.tf", "").InitWith()
	run(t, w, 0, "migrate")
	acctest.Says(t, blocks, w.Read("moved.tf"))
	wantObjectsKept(t, w, 3, 0)
}

func TestAccARenamedCallCannotBecomeAResource(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := deployedZones(t, zonesCall)
	w.Config(strings.Replace(zonesCall, `module "net"`, `module "web"`, 1)).InitWith()
	// With another argument changed, only the resources inside show what the call became.
	w.File("net/main.tf", strings.Replace(zonesModule, `"table" {`, "\"table\" {\n input = 1", 1))
	out := run(t, w, 2, "migrate", "--dry-run")
	acctest.Says(t, out, `The candidates are "module.web".`)
	acctest.Says(t, run(t, w, 1, "migrate", "--old-keys", `module.net=["module.web.terraform_data.subnet[0]"]`),
		"cannot become another kind of thing")
	run(t, w, 0, "migrate", "--old-keys", `module.net=["module.web"]`)
	wantObjectsKept(t, w, 0, 0)
}

func TestAccRenamingAnItem(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "rules" { default = [{ port = 22, note = "ssh" }, { port = 80, note = "web" }] }
		resource "terraform_data" "rule" {
		  for_each = { for rule in var.rules : substr(md5(jsonencode(rule)), 0, 6) => rule }
		  input    = each.value
		}
		resource "terraform_data" "token" { for_each = terraform_data.rule }`)
	w.Apply()
	out := run(t, w.Vars(`rules = [{ port = 22, note = "ssh" }, { port = 80, note = "http" }]`), 0, "check")
	_, flag, _ := strings.Cut(out, "--rename ")
	if strings.Count(out, "Note:") != 1 || flag == "" {
		t.Fatalf("want one note with a flag:\n%s", out)
	}
	acctest.Says(t, run(t, w, 0, "migrate", "--rename", strings.Trim(strings.Fields(flag)[0], "'")), "2 to move", "proved")
	wantObjectsKept(t, w, 0, 0)
}
