package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

// A Root is a folder in which the CLI is run.
type Root struct {
	Dir string
	// Source is the root module's folder if Dir is a Terragrunt unit, and otherwise empty.
	Source string
}

// Load reads the root module in a folder, and the modules that it calls. One that
// is not on disk is left out.
func Load(dir string, dialect Dialect) (*Tree, error) {
	trees, err := LoadAll([]Root{{Dir: dir}}, dialect)
	if err != nil {
		return nil, err
	}
	return trees[0], nil
}

// LoadAll is Load for several roots, which share the modules that they have in common.
func LoadAll(roots []Root, dialect Dialect) (trees []*Tree, _ error) {
	l := loader{dialect, map[string]*Module{}, map[*Module][]*File{}, map[[2]string]string{}}
	for _, root := range roots {
		module, err := l.module(paths.Short(cmp.Or(root.Source, root.Dir)))
		if err != nil {
			return nil, err
		}
		t := &Tree{Calls: []*Call{{Module: module}}, byPath: map[string]*Call{}}
		if root.Source != "" {
			if t.Unit, err = LoadModule(root.Dir, dialect); err != nil {
				return nil, err
			}
			module.Companions = append(module.Companions, t.Unit.Files...)
		}
		l.addCalls(t, installedModules(root.Dir))
		trees = append(trees, t)
	}
	for _, folder := range slices.Sorted(maps.Keys(l.modules)) {
		for _, file := range l.tests[l.modules[folder]] {
			assignTest(file, l.modules[folder], l.modules)
		}
	}
	return trees, nil
}

// A loader reads each folder once.
type loader struct {
	dialect Dialect
	modules map[string]*Module
	tests   map[*Module][]*File
	// folders has where each local source leads, from each folder.
	folders map[[2]string]string
}

func (l loader) module(folder string) (*Module, error) {
	if l.modules[folder] == nil {
		module, err := LoadModule(folder, l.dialect)
		if err != nil {
			return nil, err
		}
		l.modules[folder], l.tests[module] = module, module.loadCompanions()
	}
	return l.modules[folder], nil
}

func (l loader) addCalls(t *Tree, installed map[string]installedModule) {
	for i := 0; i < len(t.Calls); i++ {
		parent := t.Calls[i]
		t.byPath[parent.Path.String()], parent.Children = parent, map[*Block]*Call{}
		for _, b := range parent.Module.Blocks {
			if b.Type != "module" || len(b.Labels) != 1 {
				continue
			}
			path := parent.Path.Child(address.Step{Type: address.Module, Name: b.Labels[0]})
			call := &Call{Path: path, Parent: parent, Block: b, Downloaded: parent.Downloaded}
			source := LiteralString(b.Argument("source"))
			if call.HasComputedSource() {
				source = installed[path.String()].Source
			}
			from := [2]string{parent.Module.Dir, source}
			if _, known := l.folders[from]; !known {
				l.folders[from], _ = LocalFolder(from[0], source)
			}
			if source == "" && call.HasComputedSource() && !call.Downloaded {
				t.Unfollowed = append(t.Unfollowed, call)
			}
			call.Downloaded = call.Downloaded || l.folders[from] == ""
			if folder := cmp.Or(l.folders[from], installed[path.String()].Dir); folder != "" {
				call.Module, _ = l.module(folder) // The CLI reports one that is missing.
			}
			if call.Module != nil && !parent.isWithin(call.Module) {
				t.Calls, parent.Children[b] = append(t.Calls, call), call
			}
		}
	}
}
