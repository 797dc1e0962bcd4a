package lint

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Options choose what Paths reports.
type Options struct {
	// Disabled holds rule IDs, and Excluded globs of files and folders.
	Disabled, Excluded []string
}

func (o Options) validate() error {
	var problems message.Problems
	var ids []string
	for _, rule := range Rules {
		ids = append(ids, rule.ID)
	}
	for _, id := range o.Disabled {
		if !slices.Contains(ids, id) {
			problems.Add(fmt.Sprintf("--disable names %s, which is not a rule.%s",
				message.Quote(id), message.DidYouMean(id, ids)), "The rules are "+message.List(ids)+".")
		}
	}
	for _, glob := range o.Excluded {
		if !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
			problems.Add(fmt.Sprintf("--exclude %s is not a valid glob.", message.Quote(glob)),
				"Use * for part of a name, and ** for any folders.")
		}
	}
	return problems.Err()
}

// excludes reports whether a glob matches a path or a folder above it. One with no slash
// matches a name at any depth.
func (o Options) excludes(path string) bool {
	return slices.ContainsFunc(o.Excluded, func(given string) bool {
		glob := filepath.ToSlash(filepath.Clean(given))
		if !strings.Contains(strings.TrimSuffix(filepath.ToSlash(given), "/"), "/") {
			glob = "**/" + glob
		}
		return doublestar.MatchUnvalidated(glob, filepath.ToSlash(path)) ||
			doublestar.MatchUnvalidated(glob+"/**", filepath.ToSlash(path))
	})
}

// Paths checks files, and the modules in folders and below them. A file is read with
// the rest of its module. It returns the findings, and how many files were checked.
func Paths(paths []string, options Options) (findings []Finding, files int, _ error) {
	if err := options.validate(); err != nil {
		return nil, 0, err
	}
	wanted, folders := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		found, err := filesAt(fromHere(path), options)
		if err != nil {
			return nil, 0, err
		}
		for _, file := range found {
			wanted[file], folders[filepath.Dir(file)] = true, true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		// The two CLIs read different files if there are any for OpenTofu alone.
		for _, dialect := range []config.Dialect{config.OpenTofu, config.Terraform} {
			m, err := config.LoadModule(dir, dialect)
			if err != nil {
				return nil, 0, err
			}
			findings = append(findings, check(withCallees(m, dialect), Rules)...)
			if !slices.ContainsFunc(m.Files,
				func(f *config.File) bool { return !config.Terraform.Reads(filepath.Base(f.Path), nil) }) {
				break
			}
		}
	}
	return inOrder(slices.DeleteFunc(findings,
		func(f Finding) bool { return !wanted[f.File] || slices.Contains(options.Disabled, f.Rule) })), len(wanted), nil
}

// withCallees returns a module's facts, with those of the modules that it calls and that are
// on disk.
func withCallees(m *config.Module, dialect config.Dialect) *facts.Module {
	if slices.ContainsFunc(m.Blocks, func(b *config.Block) bool { return b.Type == "module" }) {
		if tree, err := config.Load(m.Dir, dialect); err == nil {
			return facts.OfCaller(m, facts.OfTree(tree))
		}
	}
	return facts.Of(m)
}

// fromHere makes a path inside the current folder relative, so that a finding is the same
// however it was reached.
func fromHere(path string) string {
	here, err := os.Getwd()
	if relative, relErr := filepath.Rel(here, path); err == nil && relErr == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Clean(path)
}

// filesAt skips hidden folders, such as the .terraform that holds other people's modules.
func filesAt(root string, options Options) (files []string, _ error) {
	isConfiguration := func(path string) bool { return config.OpenTofu.Reads(filepath.Base(path), nil) }
	if _, err := os.Lstat(root); err != nil {
		return nil, err
	}
	seen := false
	add := func(path string) {
		if seen = true; !options.excludes(path) {
			files = append(files, path)
		}
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		if !isConfiguration(root) {
			return nil, message.Error(root+" is not a .tf or .tofu file.", "Give such files, or their folders.")
		}
		add(root)
		return files, nil
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, relative); {
		case err != nil:
			return fmt.Errorf("Cannot read %s: %w", root, err)
		case entry.IsDir() && relative != "." && (strings.HasPrefix(entry.Name(), ".") || options.excludes(path)):
			seen = seen || options.excludes(path)
			return fs.SkipDir
		case !entry.IsDir() && isConfiguration(path):
			add(path)
		}
		return nil
	})
	if err == nil && !seen {
		err = message.Error(fmt.Sprintf("There are no .tf or .tofu files in %s.", root), "Give the folder of a module.")
	}
	return files, err
}
