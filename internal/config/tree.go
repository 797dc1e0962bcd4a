package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Tree is a root module and every module that it calls, the root first.
type Tree struct {
	Calls []*Call
	// Unfollowed has the calls whose source is built from a variable, and that init has
	// not resolved. They have no Module.
	Unfollowed []*Call
	byPath     map[string]*Call
}

// A Call is a module in one place in the tree. Calls of one folder share their
// Module.
type Call struct {
	// Path has no keys, and is empty for the root module.
	Path   address.Address
	Module *Module
	// Parent holds Block, the module block. Both are nil for the root module.
	Parent *Call
	Block  *Block
	// Children has the call that each of its own module blocks makes.
	Children map[*Block]*Call
	// Downloaded is set for a module that init fetched, and those inside it.
	Downloaded bool
}

// DataDir is where init keeps what it fetched for the root module in dir.
func DataDir(dir string) string {
	data := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(data) {
		return data
	}
	return filepath.Join(dir, data)
}

// Load reads the root module in a folder, and the modules that it calls. One that
// is not on disk is left out.
func Load(dir string, dialect Dialect) (*Tree, error) {
	root, err := LoadModule(dir, dialect)
	if err != nil {
		return nil, err
	}
	tests := map[*Module][]*File{root: root.loadCompanions()}
	t := &Tree{Calls: []*Call{{Module: root}}, byPath: map[string]*Call{}}
	loaded, installed := map[string]*Module{realFolder(dir, "."): root}, installedModules(dir)
	for i := 0; i < len(t.Calls); i++ {
		parent := t.Calls[i]
		t.byPath[parent.Path.String()], parent.Children = parent, map[*Block]*Call{}
		for _, b := range parent.Module.Blocks {
			if b.Type != "module" || len(b.Labels) != 1 {
				continue
			}
			call := &Call{Path: parent.Path.Child(address.Step{Type: address.Module, Name: b.Labels[0]}), Parent: parent, Block: b, Downloaded: parent.Downloaded}
			source, folder := LiteralString(b.Argument("source")), installed[call.Path.String()].Dir
			if call.HasComputedSource() {
				source = installed[call.Path.String()].Source
			}
			switch {
			case isLocalSource(source):
				folder = realFolder(parent.Module.Dir, source)
			case source == "" && call.HasComputedSource() && !call.Downloaded:
				t.Unfollowed = append(t.Unfollowed, call)
			default:
				call.Downloaded = true
			}
			if loaded[folder] == nil && folder != "" {
				if module, err := LoadModule(folder, dialect); err == nil {
					loaded[folder], tests[module] = module, module.loadCompanions()
				}
			}
			if call.Module = loaded[folder]; call.Module != nil && !parent.isWithin(call.Module) {
				t.Calls, parent.Children[b] = append(t.Calls, call), call
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(loaded)) {
		for _, file := range tests[loaded[folder]] {
			assignTest(file, loaded[folder], loaded)
		}
	}
	return t, nil
}

// HasComputedSource reports whether the module's source is built from a variable or a local.
func (c *Call) HasComputedSource() bool {
	return c.Block != nil && c.Block.Argument("source") != nil && len(c.Block.Argument("source").Variables()) > 0
}

// realFolder returns where a local source leads, through any links.
func realFolder(dir, source string) string {
	folder := filepath.Join(dir, strings.ReplaceAll(source, `\`, "/"))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	return folder
}

func isLocalSource(source string) bool {
	return slices.ContainsFunc([]string{"./", "../", `.\`, `..\`}, func(prefix string) bool { return strings.HasPrefix(source, prefix) })
}

func (c *Call) isWithin(m *Module) bool { return c != nil && (c.Module == m || c.Parent.isWithin(m)) }

// An installedModule is what init recorded of a call.
type installedModule struct{ Key, Source, Dir string }

func installedModules(dir string) map[string]installedModule {
	var manifest struct{ Modules []installedModule }
	if text, err := os.ReadFile(filepath.Join(DataDir(dir), "modules", "modules.json")); err != nil || json.Unmarshal(text, &manifest) != nil {
		return nil
	}
	modules := map[string]installedModule{}
	for _, m := range manifest.Modules {
		if !filepath.IsAbs(m.Dir) {
			m.Dir = filepath.Join(dir, m.Dir)
		}
		modules["module."+strings.ReplaceAll(m.Key, ".", ".module.")] = m
	}
	return modules
}

// Root returns the root module.
func (t *Tree) Root() *Module { return t.Calls[0].Module }

// Find returns the block of a resource or module call, and the module that
// declares it. The block is nil if the tree does not hold it.
func (t *Tree) Find(at address.Address) (*Module, *Block) {
	call := t.CallAround(at)
	if call == nil {
		return nil, nil
	}
	return call.Module, call.Module.Block(at.Last().Type + "." + at.Last().Name)
}

// CallAround returns the call whose module holds what an address ends in, or nil.
func (t *Tree) CallAround(at address.Address) *Call {
	if t == nil {
		return nil
	}
	return t.byPath[at.Module().InConfiguration().String()]
}
