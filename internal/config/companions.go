package config

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Test is the blocks of a test file that are about one module.
type Test struct {
	File   *File
	Blocks []*hclsyntax.Block
}

// loadCompanions reads the module's Companions, and returns its test files. A file that does
// not parse has an empty Body.
func (m *Module) loadCompanions() (tests []*File) {
	for _, dir := range []string{m.Dir, filepath.Join(m.Dir, "tests")} {
		names, _ := FileNames(dir) // There may be no tests.
		for _, name := range names {
			path := filepath.Join(dir, name)
			if !IsTest(name) && (dir != m.Dir || !OpenTofu.Reads(name, nil) || m.files[path] != nil) {
				continue
			}
			f := ReadFile(path)
			if f.parse(); IsTest(name) {
				tests = append(tests, f)
			} else {
				m.Companions = append(m.Companions, f)
			}
		}
	}
	return tests
}

// IsTest reports whether a file's name is that of a test.
func IsTest(name string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".hcl")
	return strings.HasSuffix(stem, ".tftest") || strings.HasSuffix(stem, ".tofutest")
}

// assignTest gives each block of a test file to the module that it runs: the file's own,
// unless a run block names another. loaded has the modules by folder.
func assignTest(file *File, own *Module, loaded map[string]*Module) {
	blocks := map[*Module][]*hclsyntax.Block{}
	for _, b := range file.Body.Blocks {
		m := own
		if source, named := moduleOfRun(b); named {
			folder, _ := LocalFolder(own.Dir, source)
			m = loaded[folder]
		}
		blocks[m] = append(blocks[m], b)
	}
	for m := range blocks {
		if m != nil {
			m.Tests, m.files[file.Path] = append(m.Tests, Test{file, blocks[m]}), file
		}
	}
}

func moduleOfRun(run *hclsyntax.Block) (source string, named bool) {
	if module, inJSON := run.Body.Attributes["module"]; inJSON {
		return LiteralString(Attributes(module.Expr)["source"]), true
	}
	for _, b := range run.Body.Blocks {
		if given, ok := b.Body.Attributes["source"]; ok && b.Type == "module" {
			return LiteralString(given.Expr), true
		}
	}
	return "", false
}
