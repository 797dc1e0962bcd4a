//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// wrap returns a script that runs some shell commands, and then the CLI.
func wrap(t *testing.T, w *acctest.Workspace, commands string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cli")
	// A child of this process would inherit a descriptor that is open for writing,
	// and make the script "busy". So another process writes it.
	write := exec.CommandContext(t.Context(), "sh", "-c", `cat >"$0" && chmod 700 "$0"`, path)
	write.Stdin = strings.NewReader(fmt.Sprintf("#!/bin/sh\n%s\nexec %q \"$@\"\n", commands, w.CLI))
	if err := write.Run(); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAccAPromptOnTheTerminalWorks(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for typed, status := range map[string]int{"123456\n": 0, "\x03": 1} {
		w := acctest.Bare(t).Config(`resource "terraform_data" "u" {}`)
		asks := wrap(t, w,
			`if [ $1 = plan ]; then printf 'Code: ' >/dev/tty; read code </dev/tty; [ "$code" = 123456 ] || exit 1; fi`)
		cmd := command(t, w, "check", "--cli", asks)
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		screen := bufio.NewReader(terminal)
		if _, err := screen.ReadString(':'); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(terminal, typed)
		rest, _ := io.ReadAll(screen) // It ends with an error when the terminal closes.
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != status {
			t.Errorf("after %q: %v\n%s", typed, cmd.ProcessState, rest)
		}
		terminal.Close()
	}
}

func TestAccTheRunAfterAKillRestoresTheFile(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count"))
	w.Vars(users("ann")).Apply()
	w.Config(repeated(usersAndPasswords, "u.name")).File("moved.tf", "# mine")
	run(t, w, -1, "migrate", "--cli", wrap(t, w, `if grep -q from moved.tf; then kill -KILL $PPID; exit 1; fi`))
	acctest.Says(t, run(t, w, 1, "migrate", "--dry-run"), "a dry run restores nothing")
	acctest.Says(t, run(t, w, 1, "migrate", "--", "-var=absent=1"), "An earlier run was killed", "Restored moved.tf")
	if got := w.Read("moved.tf"); got != "# mine" {
		t.Errorf("the file was left as:\n%s", got)
	}
}

// Whatever the CLI under test, the wrapper plays one whose show needs the variables.
func TestAccShowGetsTheVariablesOnlyIfItNeedsThem(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count")).File("prod.tfvars", users("ann"))
	run(t, w, 0, "check", "--", "-var-file=prod.tfvars")
	needy := wrap(t, w,
		`if [ $1 = show ]; then [ "$4 $5" = "-var-file prod.tfvars" ] || { echo No value >&2; exit 1; }; set -- show -json "$6"; fi`)
	run(t, w, 0, "check", "--cli", needy, "--", "-refresh=false", "-var-file", "prod.tfvars")
	w.Env = append([]string{"TF_CLI_ARGS_plan=-detailed-exitcode -var-file 'prod.tfvars'"}, w.Env...)
	run(t, w, 0, "check", "--cli", needy)
}

func TestAccARemotePlanIsPassedToShow(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).File("remote", `{"remote_plan_format":1,"run_id":"run-1"}`).File("shown.json",
		string(everyOutcome.JSON()))
	remote := wrap(t, w, `if [ $1 = show ]; then grep -q run-1 "$4" && exec cat shown.json; fi`)
	acctest.Says(t, run(t, w, 2, "check", "--cli", remote, "--plan", "remote"), `"carol" moves`)
}

func TestAccInterruptLeavesNothingBehind(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count"))
	w.Vars(users("ann")).Apply()
	w.Config(repeated(usersAndPasswords, "u.name"))

	// This CLI interrupts its caller during the proof, when moved.tf and a plan
	// file both exist, and lists the plan's folder.
	wrapper := wrap(t, w,
		`if [ $1 = show ] && [ -f moved.tf ]; then ls -lR "$TMPDIR" >listing; kill -INT $PPID; exec sleep 60; fi`)
	temporary := t.TempDir()
	w.Env = append(slices.Clone(w.Env), "TMPDIR="+temporary)
	acctest.Says(t, run(t, w, 1, "migrate", "--cli", wrapper), "Interrupted")
	acctest.Says(t, w.Read("listing"), "drwx------", "tfplan")
	wantNoMovedFile(t, w)
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestAccCheckPlansTheChosenWorkspace(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count")).Vars(users("ann ben"))
	w.Must("workspace new", "prod")
	w.Apply()
	w.Must("workspace select", "default")
	run(t, w.Vars(users("ben")), 0, "check")
	w.Env = append([]string{"TF_WORKSPACE=prod"}, w.Env...)
	run(t, w, 2, "check")
}

func TestAccDebugServesTheProvider(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`resource "keyed_slots" "this" { keys = ["a"] }`)
	provider, err := w.Provider, error(nil)
	// With nothing to install from, only the running provider can answer.
	if w.Bed, err = testbed.WithSettings(w.CLI, t.TempDir(), testbed.MirrorSettings(t.TempDir())); err != nil {
		t.Fatal(err)
	}
	w.Attach(provider)
	w.Plan().Does(testbed.Actions{"keyed_slots.this": testbed.Create})
}

func TestAccFixLosesNothingToASignal(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	// The first is while the lists are read, and the second after init, during the proof.
	for _, file := range []string{"keyed_probe.tf", ".terraform.lock.hcl"} {
		w := acctest.Bare(t).Config(testdata(t, "names/users.tf"))
		w.Apply()
		signalling := func(signal string) string {
			return wrap(t, w,
				fmt.Sprintf(`if [ $1 = plan ] && [ -f %s ]; then kill -%s $PPID; sleep 1; exit 1; fi`, file, signal))
		}
		unchangedBy(t, w.Dir, func() {
			acctest.Says(t, run(t, w, 1, "fix", "--cli", signalling("INT")), "Interrupted")
			run(t, w, -1, "fix", "--cli", signalling("KILL"))
			w.Read(file)
			acctest.Says(t, run(t, w, 1, "fix", "--", "-var=absent=1"), "An earlier run was killed", "Restored")
		})
	}
}

func TestAccWhatAKilledRunLeftIsKeptOnceItIsApplied(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for _, backend := range []string{"", "terraform {\n backend \"local\" { path = \"elsewhere\" }\n}"} {
		w := acctest.Bare(t).Config(testdata(t, "names/strings.tf")).File("backend.tf", backend)
		w.Apply()
		// The wrapper starts a second run, and then kills the first.
		killing := wrap(t, w, `if [ $1 = plan ] && [ -f moved.tf ]; then `+
			w.Provider+` fix 2>second; kill -KILL $PPID; exit 1; fi`)
		run(t, w, -1, "fix", "--plain", "--cli", killing)
		acctest.Says(t, w.Read("second"), "Another fix or migrate is running")
		w.Apply()
		acctest.Says(t, run(t, w, 1, "fix", "--dry-run")+run(t, w, 1, "fix"),
			"a dry run restores nothing", "the state may have changed")
		w.Plan().DoesNothing()
	}
}

func TestAccTheCLIsOwnSettingsHideNothing(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(testdata(t, "names/strings.tf"))
	w.Apply()
	w.Env = append(w.Env, "TF_WORKSPACE=default", "TF_CLI_ARGS_plan=-json")
	acctest.Says(t, run(t, w, 0, "fix", "--dry-run"), "names from")
	out := run(t, w.File("bad.tf", `output "bad" { value = file("cloud init.yaml") }`), 1, "fix")
	acctest.Says(t, out, "does not plan as it is", "cloud init.yaml")
}

func TestAccABackendThatSavesNoPlanGetsARemedy(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`resource "terraform_data" "u" {}`)
	remote := wrap(t, w,
		`if [ $1 = plan ]; then echo 'Error: Saving a generated plan is currently not supported' >&2; exit 1; fi`)
	acctest.Says(t, run(t, w, 1, "check", "--cli", remote), "plans remotely", "--plan")
	remote = wrap(t, w,
		`if [ $1 = plan ]; then echo 'Error: Saved plans not allowed for workspaces with a VCS connection' >&2; exit 1; fi`)
	acctest.Says(t, run(t, w, 1, "check", "--cli", remote), "connected to a repository", "--plan")
}
