// Package repository finds who else uses a module's code: the other folders that call it,
// run it through Terragrunt, or link to its files.
package repository

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

// A Repository is all the code near some root modules.
type Repository struct {
	// Top is the folder that was searched.
	Top string
	// GeneratesProviders is set if Terragrunt writes required_providers or versions.tf.
	GeneratesProviders bool

	// links has, for each file that some other file is a link to, one such link.
	links map[string]string
	// folders have configuration files, and terragrunt has the .hcl files.
	folders, terragrunt []string
	callers             func() callers
}

// Search looks through the git repository that the first of the folders is in, or failing
// that, the folder around all of them and the current one.
func Search(folders []string) *Repository {
	r := &Repository{Top: paths.Around(".", folders...), links: map[string]string{}}
	for dir := paths.Real(folders[0]); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			r.Top = paths.Short(dir)
			break
		}
	}
	// A folder that cannot be read hides nothing that the CLI could use.
	_ = filepath.WalkDir(r.Top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			return r.add(path, entry)
		}
		return nil
	})
	r.callers = sync.OnceValue(r.findCallers)
	return r
}

func (r *Repository) add(path string, entry fs.DirEntry) error {
	switch name := entry.Name(); {
	case entry.IsDir():
		if slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules"}, name) {
			return fs.SkipDir
		}
	case config.OpenTofu.Reads(name, nil):
		if r.folders = append(r.folders, filepath.Dir(path)); entry.Type()&fs.ModeSymlink != 0 {
			r.links[paths.Short(path)] = path
		}
	case strings.HasSuffix(name, ".hcl") && !strings.HasPrefix(name, ".") && !config.IsTest(name):
		text, _ := os.ReadFile(path)
		has := func(word string) bool { return strings.Contains(string(text), word) }
		r.GeneratesProviders = r.GeneratesProviders || has("generate") && (has("required_providers") || has("versions.tf"))
		r.terragrunt = append(r.terragrunt, path)
	}
	return nil
}

// LinkTo returns a file elsewhere that is a link to this one, or "".
func (r *Repository) LinkTo(path string) string { return r.links[filepath.Clean(path)] }

// callers has the folders that call each local module, and each source that is not a plain
// local path, with the file that has it.
type callers struct {
	local  map[string][]string
	others [][2]string
}

func (r *Repository) findCallers() callers {
	found := callers{local: map[string][]string{}}
	add := func(dir, file, source, text string) {
		if folder, isLocal := config.LocalFolder(dir, source); isLocal {
			found.local[folder] = append(found.local[folder], paths.Short(dir))
		} else {
			found.others = append(found.others, [2]string{file, text})
		}
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(r.folders))) {
		m, _ := config.LoadModule(dir, config.OpenTofu)
		for _, b := range m.Blocks {
			if source := b.Argument("source"); b.Type == "module" && source != nil {
				add(dir, dir, config.LiteralString(source), m.Text(source))
			}
		}
	}
	for _, path := range r.terragrunt {
		if source, text := config.TerragruntSource(path); text != "" && filepath.Base(path) == config.TerragruntFile {
			add(filepath.Dir(path), filepath.Dir(path), source, text)
		} else if text != "" {
			add("", path, "", text) // It is included from folders that cannot be told.
		}
	}
	return found
}

// OtherUser returns a folder that uses a module and is not one of the known ones, or "".
func (r *Repository) OtherUser(module string, known func(dir string) bool) string {
	all, seen := r.callers(), map[string]bool{}
	for pending := []string{module}; len(pending) > 0; pending = pending[1:] {
		dir := pending[0]
		if seen[dir] {
			continue
		}
		if seen[dir], pending = true, append(pending, all.local[dir]...); !known(dir) {
			return dir
		}
		// A computed source, or one that fetches this repository, may well lead here.
		name := filepath.Base(paths.Real(dir))
		for _, other := range all.others {
			isFetched := strings.Contains(other[1], "//") || strings.Contains(other[1], "${")
			if isFetched && !known(paths.Short(other[0])) &&
				(strings.Contains(other[1], "/"+name+`"`) || strings.Contains(other[1], "/"+name+"?")) {
				return other[0]
			}
		}
	}
	return ""
}
