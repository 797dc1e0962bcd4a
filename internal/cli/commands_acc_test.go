package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// Only the subnet has anything that tells its instances apart.
const zonesModule = `
variable "zones" {}
resource "terraform_data" "subnet" {
  count            = length(var.zones)
  triggers_replace = var.zones[count.index]
}
resource "terraform_data" "table" {
  count = length(var.zones)
}
resource "terraform_data" "association" {
  count            = length(var.zones)
  triggers_replace = [terraform_data.subnet[count.index].id, terraform_data.table[count.index].id]
}`

const zonesCall = `
variable "zones" {}
module "net" {
  source = "./net"
  zones  = var.zones
}`

func deployedZones(t *testing.T, call string) *acctest.Workspace {
	t.Helper()
	w := acctest.Bare(t).File("net/main.tf", zonesModule).Config(call).Vars(`zones = ["east", "north", "west"]`)
	w.Apply()
	return w
}

// saveScript saves what migrate --commands prints, and returns its report.
func saveScript(t *testing.T, w *acctest.Workspace, file string, status int, args ...string) string {
	t.Helper()
	var report bytes.Buffer
	cmd := command(t, w, "migrate", append([]string{"--commands"}, args...)...)
	cmd.Stderr = &report
	script, err := cmd.Output()
	if t.Logf("%s\n%s", script, &report); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v, want exit status %d", err, status)
	}
	w.File(file, string(script))
	return report.String()
}

// execute runs another program in a workspace, and checks its exit status.
func execute(t *testing.T, w *acctest.Workspace, status int, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%s %v: %v, want exit status %d\n%s", program, args, err, status, out)
	}
	return string(out)
}

func TestAccCommands(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	for name, c := range map[string]struct {
		zones string
		want  testbed.Actions
	}{
		"deletion":  {`["east", "west"]`, zoneActions("destroy", "3")},
		"insertion": {`["east", "south", "north", "west"]`, zoneActions("create", "1")},
		"cycle":     {`["north", "west", "east"]`, testbed.Actions{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := deployedZones(t, zonesCall).Vars("zones = " + c.zones)
			saveScript(t, w, "reindex.sh", 0)
			execute(t, w, 0, "sh", "reindex.sh")
			w.Plan().Does(c.want)
			run(t, w, 0, "check", "--plan", testbed.PlanFile)
			acctest.Says(t, execute(t, w, 1, "sh", "reindex.sh"), "has been run before")
		})
	}
}

func zoneActions(action testbed.Action, index string) testbed.Actions {
	actions := testbed.Actions{}
	for _, name := range []string{"subnet", "table", "association"} {
		actions["module.net.terraform_data."+name+"["+index+"]"] = action
	}
	return actions
}

func TestAccCommandsRefuseAStateThatHasChanged(t *testing.T) {
	t.Parallel()
	w := deployedZones(t, zonesCall).Vars(`zones = ["east", "west"]`)
	saveScript(t, w, "reindex.sh", 0)
	w.Vars(`zones = ["east", "north", "west", "south"]`).Apply()
	before := w.Read("terraform.tfstate")
	if acctest.Says(t, execute(t, w, 1, "sh", "reindex.sh"), "The state has changed"); w.Read(
		"terraform.tfstate") != before {
		t.Error("the script changed the state")
	}
}

func TestAccCommandsSayWhatTheyDoNotCover(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	const other = "resource \"terraform_data\" \"other\" { %s }\n"
	w := deployedZones(t, zonesCall+"\n"+fmt.Sprintf(other, "count = 2"))
	w.Config(zonesCall + "\n" + fmt.Sprintf(other, `for_each = toset(["x", "y"])`)).Vars(`zones = ["east", "west"]`)
	acctest.Says(t, saveScript(t, w, "reindex.sh", 2), "terraform_data.other", "does not cover")
}

// wantScriptToKeepItsPlace runs a script with another workspace selected, on addresses
// that a shell would obey if they were not quoted.
func wantScriptToKeepItsPlace(t *testing.T, w *acctest.Workspace, shell, file, program string) {
	t.Helper()
	w.File("net/main.tf", zonesModule).Vars(`zones = ["east", "north\n", "we'st $(exit 9)"]`).Config(`
		variable "zones" {}
		module "net" {
		  source   = "./net"
		  for_each = toset(["it's ‘a’ \"$(exit 9)\"; é"])
		  zones    = var.zones
		}`)
	w.Init()
	execute(t, w, 0, w.CLI, "workspace", "new", "prod")
	w.Apply()
	saveScript(t, w.Vars(`zones = ["east", "we'st $(exit 9)"]`), file, 0, "--shell", shell)
	execute(t, w, 0, w.CLI, "workspace", "select", "default")
	execute(t, w, 0, program, file)
	acctest.Says(t, execute(t, w, 1, program, file), "has been run before")
	backups, _ := filepath.Glob(filepath.Join(w.Dir, "keyed-backup-*"))
	if info, err := os.Stat(strings.Join(backups, "")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is not private: %v, %v", info, err)
	}
	execute(t, w, 0, w.CLI, "workspace", "select", "prod")
	changes := realChanges(w.Plan())
	if len(changes) != 3 || slices.ContainsFunc(changes,
		func(c string) bool { return !strings.HasPrefix(c, "destroy ") || !strings.HasSuffix(c, "[3]") }) {
		t.Errorf("want just the deleted zone's three objects destroyed, got %q", changes)
	}
}

func TestAccCommandsForSh(t *testing.T) {
	t.Parallel()
	wantScriptToKeepItsPlace(t, acctest.Bare(t), "sh", "reindex.sh", "sh")
}
