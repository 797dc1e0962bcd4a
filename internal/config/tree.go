package config

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

// A Tree is a root module and every module that it calls, the root first.
type Tree struct {
	Calls []*Call
	// Unfollowed has the calls whose source is built from a variable, and that init has
	// not resolved. They have no Module.
	Unfollowed []*Call
	// Unit has the files of the Terragrunt unit that runs the root module, if one does.
	Unit   *Module
	byPath map[string]*Call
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

// HasComputedSource reports whether the module's source is built from a variable or a local.
func (c *Call) HasComputedSource() bool {
	return c.Block != nil && c.Block.Argument("source") != nil && len(c.Block.Argument("source").Variables()) > 0
}

// LocalFolder returns where a source leads from a folder, through any links, if it is local.
func LocalFolder(dir, source string) (folder string, isLocal bool) {
	source = strings.ReplaceAll(source, `\`, "/")
	switch {
	case filepath.IsAbs(source):
		return paths.Short(source), true
	case source == "." || source == ".." || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../"):
		return paths.Short(filepath.Join(dir, source)), true
	}
	return "", false
}

func (c *Call) isWithin(m *Module) bool { return c != nil && (c.Module == m || c.Parent.isWithin(m)) }

// An installedModule is what init recorded of a call.
type installedModule struct{ Key, Source, Dir string }

func installedModules(dir string) map[string]installedModule {
	var manifest struct{ Modules []installedModule }
	if text, err := os.ReadFile(filepath.Join(DataDir(dir), "modules", "modules.json")); err != nil ||
		json.Unmarshal(text, &manifest) != nil {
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
