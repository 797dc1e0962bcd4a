package fix

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
	"github.com/keyedtf/terraform-provider-keyed/internal/repository"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
)

// Moves to names fit one state, so names need every state that uses a module. This file
// finds out whether there are others than those of the roots.

func (s *survey) findUsers(stacks []stack.Stack, sources []*config.Tree) {
	var dirs []string
	for _, one := range stacks {
		dirs = append(dirs, one.Dir)
	}
	s.repository, s.known = repository.Search(dirs), map[string]bool{}
	for _, source := range sources {
		for _, call := range source.Calls {
			if _, seen := s.known[call.Module.Dir]; seen {
				continue
			}
			_, hasNoState := os.Stat(filepath.Join(call.Module.Dir, "terraform.tfstate"))
			s.known[call.Module.Dir] = hasNoState != nil && backendOf(call.Module) == nil
			for _, file := range call.Module.Files {
				file.LinkedFrom = s.repository.LinkTo(file.Path)
			}
		}
	}
	for i, source := range sources {
		s.known[source.Root().Dir], s.known[dirs[i]] = true, true
	}
}

func (s survey) isKnown(dir string) bool { return s.known[dir] }

func (s survey) mayGenerateProviders() bool { return s.repository.GeneratesProviders }

// otherUsers says why a family's module may be used by a state that none of the roots has.
func (s survey) otherUsers(f *facts.Family) string {
	dir := f.Module.Dir
	if !paths.IsIn(s.repository.Top, dir) {
		return "its module is outside this folder, and may have other callers. " +
			"For names, run fix from a folder that holds it, and give every root"
	}
	if other := s.repository.OtherUser(dir, s.isKnown); other != "" {
		return other + " uses its module too. For names, give fix that folder as well"
	}
	for _, r := range s.rootsOf(f) {
		fromTop, _ := filepath.Rel(paths.Real(s.repository.Top), paths.Real(r.Dir)) // Both are absolute.
		isExample := slices.ContainsFunc(strings.Split(filepath.ToSlash(fromTop), "/"), func(name string) bool {
			return name == "examples" || name == "example"
		})
		if dir != r.tree.Root().Dir && !paths.IsIn(r.Dir, dir) && (isExample || paths.IsIn(dir, r.Dir)) {
			return r.Dir + " looks like an example of its module, which would then have callers elsewhere"
		}
	}
	return ""
}

// otherStates says why a root may have another state than the one that is planned. If
// isCertain is not set, the user may know better.
func (r *root) otherStates() (why string, isCertain bool) {
	const insist = ". If there is no other state, pass --keys names"
	where := "this folder"
	if r.Dir != "." {
		where = r.Dir
	}
	switch {
	case r.isUnread && r.states.Workspaces == 0:
		return "the workspaces could not be listed", true
	case r.states.Workspaces > 1:
		return "there are several workspaces, and moves to names fit only one state", true
	case r.severalStates != "":
		return where + " has " + r.severalStates + ", and moves to names fit only one state" + insist, false
	case len(r.states.Instances) == 0:
		return where + " has no state, so it may be a module that others call" + insist, false
	}
	return "", false
}

func backendOf(m *config.Module) *hclsyntax.Block {
	for _, file := range m.Files {
		for _, terraform := range file.Body.Blocks {
			for _, b := range terraform.Body.Blocks {
				if terraform.Type == "terraform" && b.Type == "backend" && len(b.Labels) == 1 {
					return b
				}
			}
		}
	}
	return nil
}

// severalStates looks for the signs that init is run with different backend settings.
func severalStates(r *root) string {
	var settings []string
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		found, _ := fs.Glob(os.DirFS(r.Dir), pattern+".tfbackend") // The pattern is well formed.
		settings = append(settings, found...)
	}
	if len(settings) > 1 {
		return "several .tfbackend files"
	}
	b := backendOf(r.tree.Root())
	if b == nil || r.IsTerragrunt() {
		return ""
	}
	// These say where the state is, for one backend or another.
	places := map[string][]string{
		"s3": {"bucket", "key"}, "gcs": {"bucket", "prefix"}, "azurerm": {"storage_account_name", "key"},
	}
	isMissing := func(name string) bool {
		return b.Body.Attributes[name] == nil || config.LiteralString(b.Body.Attributes[name].Expr) == ""
	}
	if len(b.Body.Attributes)+len(b.Body.Blocks) == 0 || slices.ContainsFunc(places[b.Labels[0]], isMissing) {
		return "an incomplete backend block"
	}
	return ""
}

// sizesIn returns the most instances that each member has in any of a root's states. It is
// nil if those may not be all, or if one has objects that a moved block has yet to rename.
func sizesIn(r *root) map[*facts.Member]int {
	if len(r.states.Instances) == 0 || r.severalStates != "" {
		return nil
	}
	sizes := map[*facts.Member]int{}
	hasMoves := slices.ContainsFunc(r.tree.Modules, func(m *facts.Module) bool { return len(m.Moves) > 0 })
	for _, at := range r.states.Instances {
		for depth, step := range at {
			if _, b := r.tree.Find(at[:depth+1]); b == nil && hasMoves && r.tree.CallAround(at[:depth+1]) != nil {
				return nil
			}
			if member := r.tree.MemberAt(at[:depth+1]); member != nil {
				i, _ := step.Key.Position()
				sizes[member] = max(sizes[member], i+1)
			}
		}
	}
	return sizes
}

// existing returns a decision's Existing.
func (s survey) existing(f *facts.Family) map[string]int {
	existing, fixed := map[string]int{}, f.FixedSize()
	for _, member := range f.Members {
		existing[member.Address] = max(0, fixed)
		for _, r := range s.rootsOf(f) {
			if r.sizes == nil && fixed < 0 {
				return nil
			}
			existing[member.Address] = max(existing[member.Address], r.sizes[member])
		}
	}
	if fixed < 0 && s.otherUsers(f) != "" {
		return nil
	}
	return existing
}
