package acctest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// A Workspace is a root module in a temporary folder. Its methods fail the
// test on any error.
type Workspace struct {
	testbed.Workspace
	t           *testing.T
	initialised bool
}

// New returns an empty workspace that requires the provider.
func New(t *testing.T) *Workspace {
	t.Helper()
	w := Bare(t)
	w.File("versions.tf", testbed.Requirements)
	return w
}

// Bare returns a workspace with no files.
func Bare(t *testing.T) *Workspace {
	t.Helper()
	bed := Bed(t)
	bed.Env = slices.Clone(bed.Env) // Tests add to it.
	return &Workspace{Workspace: testbed.Workspace{Bed: bed, Dir: t.TempDir()}, t: t}
}

// File writes a file.
func (w *Workspace) File(name, content string) *Workspace {
	w.t.Helper()
	if err := w.Write(name, []byte(content)); err != nil {
		w.t.Fatal(err)
	}
	return w
}

// Config writes main.tf.
func (w *Workspace) Config(content string) *Workspace {
	w.t.Helper()
	return w.File("main.tf", content)
}

// Vars writes the values of the variables.
func (w *Workspace) Vars(content string) *Workspace {
	w.t.Helper()
	return w.File("terraform.tfvars", content+"\n")
}

// Read returns the text of a file.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

// Init runs init, unless it has been run.
func (w *Workspace) Init() {
	w.t.Helper()
	if !w.initialised {
		w.InitWith()
	}
}

// InitWith runs init with arguments.
func (w *Workspace) InitWith(args ...string) {
	w.t.Helper()
	w.initialised = true
	w.Must("init", args...)
}

// Must runs a subcommand and returns what it prints.
func (w *Workspace) Must(subcommand string, args ...string) string {
	w.t.Helper()
	w.Init()
	out, err := w.Run(w.t.Context(), subcommand, args...)
	if err != nil {
		w.t.Fatal(err)
	}
	return out
}

// Apply plans and applies.
func (w *Workspace) Apply(args ...string) {
	w.t.Helper()
	w.Must("apply", append([]string{"-auto-approve"}, args...)...)
}

// Refuses runs a subcommand that must fail and print each of the phrases. It
// returns all that was printed.
func (w *Workspace) Refuses(command string, phrases ...string) string {
	w.t.Helper()
	w.Init()
	words := strings.Fields(command)
	out, err := w.Run(w.t.Context(), words[0], words[1:]...)
	if err == nil {
		w.t.Fatalf("%s succeeded:\n%s", command, out)
	}
	Says(w.t, err.Error(), phrases...)
	return err.Error()
}

// Plan saves a plan.
func (w *Workspace) Plan(args ...string) Plan {
	w.t.Helper()
	w.Init()
	plan, text, err := w.Workspace.Plan(w.t.Context(), args...)
	if err != nil {
		w.t.Fatal(err)
	}
	return Plan{JSON: plan, Text: text, w: w}
}

// IDs returns the id of each instance in the state that has one.
func (w *Workspace) IDs() map[string]string {
	w.t.Helper()
	var state tfjson.State
	if err := json.Unmarshal([]byte(w.Must("show", "-json")), &state); err != nil {
		w.t.Fatal(err)
	}
	return IDsOf(&state)
}

// IDsOf returns the id of each instance in a state that has one.
func IDsOf(state *tfjson.State) map[string]string {
	ids := map[string]string{}
	var visit func(*tfjson.StateModule)
	visit = func(module *tfjson.StateModule) {
		for _, r := range module.Resources {
			if id, ok := r.AttributeValues["id"].(string); ok {
				ids[r.Address] = id
			}
		}
		for _, child := range module.ChildModules {
			visit(child)
		}
	}
	if state != nil && state.Values != nil {
		visit(state.Values.RootModule)
	}
	return ids
}
