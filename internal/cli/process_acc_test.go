//go:build unix

package cli_test

import (
	"bufio"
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

func TestAccInterruptLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count"))
	w.Vars(users("ann")).Apply()
	w.Config(repeated(usersAndPasswords, "u.name"))

	// This CLI interrupts its caller during the proof, when moved.tf and a plan
	// file both exist, and lists the plan's folder.
	wrapper, temporary := filepath.Join(t.TempDir(), "cli"), t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nif [ $1 = show ] && [ -f moved.tf ]; then\n  ls -lR \"$TMPDIR\" >listing\n  kill -INT $PPID\n  exec sleep 60\nfi\nexec %q \"$@\"\n", w.CLI)
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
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
	debugged := exec.CommandContext(t.Context(), w.Provider, "-debug")
	out, err := debugged.StdoutPipe()
	if err != nil || debugged.Start() != nil {
		t.Fatalf("cannot start: %v", err)
	}
	defer func() { _, _ = debugged.Process.Signal(os.Interrupt), debugged.Wait() }()
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if setting, ok := strings.CutPrefix(strings.TrimSpace(lines.Text()), "TF_REATTACH_PROVIDERS="); ok {
			if strings.HasPrefix(filepath.Base(w.CLI), "tofu") {
				setting = strings.ReplaceAll(setting, testbed.Registries[0], testbed.Registries[1])
			}
			// With nothing to install from, only the running provider can answer.
			if w.Bed, err = testbed.WithSettings(w.CLI, t.TempDir(), testbed.MirrorSettings(t.TempDir())); err != nil {
				t.Fatal(err)
			}
			w.Env = append(w.Env, "TF_REATTACH_PROVIDERS="+strings.Trim(setting, "'"))
			w.Plan().Does(testbed.Actions{"keyed_slots.this": testbed.Create})
			return
		}
	}
	t.Fatal("-debug printed no TF_REATTACH_PROVIDERS")
}
