package stack

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

// A Hold is the sole right to change the files of some stacks.
type Hold struct {
	stacks   []Stack
	releases []func()
	// States reads the states of each stack, once.
	States []func() (States, error)
}

// Take keeps other runs out of the stacks' folders. If one was killed there, it undoes what
// that left half done, unless this is a dry run.
func Take(ctx context.Context, dryRun bool, stacks ...Stack) (h *Hold, err error) {
	h = &Hold{stacks: stacks}
	defer func() {
		if err != nil {
			h.Release()
		}
	}()
	for _, s := range stacks {
		release, err := edit.Lock(s.Dir)
		if err != nil {
			return h, err
		}
		h.releases = append(h.releases, release)
		h.States = append(h.States, sync.OnceValues(func() (States, error) { return s.States(ctx) }))
	}
	killed, err := edit.Killed(h.dirs(), h.isOwnFile())
	switch {
	case killed != nil && dryRun:
		err = message.Error("An earlier run was killed before it finished, and a dry run restores nothing.",
			"Run the command without --dry-run. It restores the files first, if that is still safe.")
	case killed != nil:
		var restored []string
		if restored, err = killed.Recover(h.fingerprint()); len(restored) > 0 {
			stacks[0].Notice("An earlier run was killed before it finished. Restored " + message.List(restored) + ".")
		}
	}
	return h, err
}

// Release lets other runs in.
func (h *Hold) Release() {
	for _, release := range h.releases {
		release()
	}
}

// Begin starts to change files.
func (h *Hold) Begin() *edit.Transaction {
	return &edit.Transaction{Dirs: h.dirs(), State: h.fingerprint()}
}

func (h *Hold) dirs() (dirs []string) {
	for _, s := range h.stacks {
		dirs = append(dirs, s.Dir)
	}
	return dirs
}

// fingerprint is empty if some state cannot be read.
func (h *Hold) fingerprint() string {
	var all []string
	for _, read := range h.States {
		states, err := read()
		if err != nil {
			return ""
		}
		all = append(all, states.Fingerprint)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// isOwnFile returns a test for a lock file, and for the source and tests of a local module.
func (h *Hold) isOwnFile() func(string) bool {
	folders := sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for _, s := range h.stacks {
			all[paths.Real(s.Dir)] = true
			for _, dialect := range []config.Dialect{config.Terraform, config.OpenTofu} {
				for i, tree := 0, s.Source(dialect); tree != nil && i < len(tree.Calls); i++ {
					folder := paths.Real(tree.Calls[i].Module.Dir)
					all[folder] = all[folder] || !tree.Calls[i].Downloaded
				}
			}
		}
		return all
	})
	return func(path string) bool {
		folder, name := filepath.Dir(paths.Real(path)), filepath.Base(paths.Real(path))
		if config.IsTest(name) && filepath.Base(folder) == "tests" {
			folder = filepath.Dir(folder)
		}
		return (config.OpenTofu.Reads(name, nil) || config.IsTest(name) || name == lockFile) && folders()[folder]
	}
}
