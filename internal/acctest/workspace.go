package acctest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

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

// In returns the root module in a folder of the workspace.
func (w *Workspace) In(folder string) *Workspace {
	return &Workspace{Workspace: testbed.Workspace{Bed: w.Bed, Dir: filepath.Join(w.Dir, folder)}, t: w.t}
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

// needsInit matches a configuration that uses more than the built-in terraform_data.
var needsInit = regexp.MustCompile(`(?m)provider|backend|\bmodule\s+"|(resource|data|ephemeral)"?:?\s*\{?\s*"[^t]`)

// Init runs init, unless it has been run or would have nothing to do.
func (w *Workspace) Init() {
	w.t.Helper()
	if w.initialised {
		return
	}
	w.initialised = true
	paths, _ := filepath.Glob(filepath.Join(w.Dir, "*.t[fo]*"))
	if slices.ContainsFunc(paths, func(path string) bool { text, _ := os.ReadFile(path); return needsInit.Match(text) }) {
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

// A State is what tests read of a state file. Asking the CLI would take much longer.
type State struct {
	Outputs   json.RawMessage
	Resources []struct {
		Module, Type, Name string
		Instances          []struct {
			Key        json.RawMessage `json:"index_key"`
			Attributes struct{ ID string }
			// IsCreatedFirst is create_before_destroy, which spreads to what a block depends on.
			IsCreatedFirst bool `json:"create_before_destroy"`
		}
	}
}

// State reads the selected workspace's state.
func (w *Workspace) State() (state State) {
	w.t.Helper()
	path := "terraform.tfstate"
	if name, _ := os.ReadFile(filepath.Join(w.Dir, ".terraform", "environment")); len(name) > 0 &&
		string(name) != "default" {
		path = filepath.Join("terraform.tfstate.d", string(name), path)
	}
	if err := json.Unmarshal([]byte(w.Read(path)), &state); err != nil {
		w.t.Fatal(err)
	}
	return state
}

// IDs returns the id of each instance in the state that has one.
func (w *Workspace) IDs() map[string]string {
	w.t.Helper()
	ids := map[string]string{}
	for _, r := range w.State().Resources {
		for _, in := range r.Instances {
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if in.Key != nil {
				address += "[" + string(in.Key) + "]"
			}
			if in.Attributes.ID != "" {
				ids[address] = in.Attributes.ID
			}
		}
	}
	return ids
}
