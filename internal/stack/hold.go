package stack

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Hold is the sole right to change a stack's files.
type Hold struct {
	Release func()
	dir     string
	state   func() string
}

// Hold keeps other runs out of the folder. If one was killed there, it undoes what that
// left half done, unless this is a dry run.
func (s Stack) Hold(ctx context.Context, dryRun bool) (Hold, error) {
	release, err := edit.Lock(s.Dir)
	if err != nil {
		return Hold{}, err
	}
	h := Hold{release, s.Dir, sync.OnceValue(func() string { return s.fingerprint(ctx) })}
	killed, err := edit.Killed(s.Dir, s.isOwnFile())
	switch {
	case killed != nil && dryRun:
		err = message.Error("An earlier run was killed before it finished, and a dry run restores nothing.",
			"Run the command without --dry-run. It restores the files first, if that is still safe.")
	case killed != nil:
		var restored []string
		if restored, err = killed.Recover(h.state()); len(restored) > 0 {
			s.Notice("An earlier run was killed before it finished. Restored " + message.List(restored) + ".")
		}
	}
	if err != nil {
		release()
	}
	return h, err
}

// Begin starts to change files.
func (h Hold) Begin() *edit.Transaction { return &edit.Transaction{Dir: h.dir, State: h.state()} }

// isOwnFile returns a test for the lock file, and for the source of a local module.
func (s Stack) isOwnFile() func(string) bool {
	folders := sync.OnceValue(func() map[string]bool {
		all := map[string]bool{edit.RealPath(s.Dir): true}
		for _, dialect := range []config.Dialect{config.Terraform, config.OpenTofu} {
			for i, tree := 0, s.Source(dialect); tree != nil && i < len(tree.Calls); i++ {
				folder := edit.RealPath(tree.Calls[i].Module.Dir)
				all[folder] = all[folder] || !tree.Calls[i].Downloaded
			}
		}
		return all
	})
	return func(path string) bool {
		folder, name := filepath.Split(edit.RealPath(path))
		return (config.OpenTofu.Reads(name, nil) || name == filepath.Base(s.LockFile())) && folders()[filepath.Clean(folder)]
	}
}

// fingerprint changes whenever the state of any workspace does. It is empty if some state
// cannot be read.
func (s Stack) fingerprint(ctx context.Context) string {
	sum := sha256.New()
	if !s.HasBackend() {
		for _, path := range s.localStates() {
			state, _ := os.ReadFile(path) // There may be none yet.
			fmt.Fprintf(sum, "%q %x\n", filepath.Base(filepath.Dir(edit.RealPath(path))), sha256.Sum256(state))
		}
		return fmt.Sprintf("%x", sum.Sum(nil))
	}
	workspaces, err := s.Workspaces(ctx)
	for i := 0; err == nil && i < len(workspaces); i++ {
		var serial uint64
		var lineage string
		serial, lineage, err = s.In(workspaces[i]).StateVersion(ctx)
		fmt.Fprintln(sum, workspaces[i], lineage, serial)
	}
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// HasBackend reports whether init has set up a backend other than the default.
func (s Stack) HasBackend() bool {
	settings, _ := os.ReadFile(filepath.Join(config.DataDir(s.Dir), "terraform.tfstate"))
	return strings.Contains(string(settings), `"backend"`)
}

// localStates returns where the default backend keeps each workspace's state.
func (s Stack) localStates() []string {
	paths := []string{filepath.Join(s.Dir, "terraform.tfstate")}
	workspaces, _ := os.ReadDir(filepath.Join(s.Dir, "terraform.tfstate.d"))
	for _, workspace := range workspaces {
		paths = append(paths, filepath.Join(s.Dir, "terraform.tfstate.d", workspace.Name(), "terraform.tfstate"))
	}
	return paths
}
