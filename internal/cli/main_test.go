package cli_test

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/cli"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// inProcess runs a command line that needs no CLI, checks its exit status, and
// returns all that it printed.
func inProcess(t *testing.T, status int, stdin []byte, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := cli.Run(t.Context(), "1.2.3", args, bytes.NewReader(stdin), &out, &out); got != status {
		t.Fatalf("%s: exit status %d, want %d\n%s", strings.Join(args, " "), got, status, &out)
	}
	return out.String()
}

// command prepares the real binary to run check or migrate in a workspace.
func command(t *testing.T, w *acctest.Workspace, subcommand string, args ...string) *exec.Cmd {
	t.Helper()
	w.Init()
	cmd := exec.CommandContext(t.Context(), w.Provider, slices.Concat([]string{subcommand, "--cli", w.CLI}, args)...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	return cmd
}

// run is inProcess for the real binary.
func run(t *testing.T, w *acctest.Workspace, status int, subcommand string, args ...string) string {
	t.Helper()
	cmd := command(t, w, subcommand, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%s %s: %v, want exit status %d\n%s", subcommand, strings.Join(args, " "), err, status, out)
	}
	t.Logf("%s %s\n%s", subcommand, strings.Join(args, " "), out)
	return string(out)
}

// fromArchive returns a workspace with the files of an archive in testdata. Text before the
// first file is main.tf.
func fromArchive(t *testing.T, name string) *acctest.Workspace {
	t.Helper()
	archive := txtar.Parse([]byte(testdata(t, name+".txtar")))
	w := acctest.Bare(t)
	if len(archive.Comment) > 0 {
		w.Config(string(archive.Comment))
	}
	for _, file := range archive.Files {
		w.File(file.Name, string(file.Data))
	}
	return w
}
