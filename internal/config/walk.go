package config

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// LoadAll reads the module in each folder at or below the roots, as OpenTofu
// would. It skips hidden folders, such as the .terraform that holds other
// people's modules.
func LoadAll(roots []string) ([]*Module, error) {
	found := map[string]*Module{}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil {
			return nil, err
		} else if !info.IsDir() {
			return nil, message.Error(root+" is not a folder.", "Give the module's folder: its files share variables and locals.")
		}
		files := 0
		err := fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("Cannot read %s: %w", root, err)
			case !entry.IsDir():
				return nil
			case relative != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			}
			module, err := LoadModule(filepath.Join(root, relative), OpenTofu)
			found[module.Dir], files = module, files+len(module.Files)
			return err
		})
		if err != nil {
			return nil, err
		}
		if files == 0 {
			return nil, message.Error(fmt.Sprintf("There are no .tf or .tofu files in %s.", root), "Give the folder of a module.")
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *Module) int { return strings.Compare(a.Dir, b.Dir) }), nil
}
