// Package paths gives a file one name, whatever links lead to it.
package paths

import (
	"os"
	"path/filepath"
)

// Real makes a path absolute, and follows its links. The file itself need not exist.
func Real(path string) string {
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd()
		path = here + string(filepath.Separator) + path // Joining would drop a link before "..".
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	folder, name := filepath.Split(path)
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		folder = target
	}
	return filepath.Join(folder, name)
}

// Short is Real, but relative to the current folder where that can be, as messages show it.
func Short(path string) string {
	if relative, err := filepath.Rel(Real("."), Real(path)); err == nil {
		return relative
	}
	return Real(path)
}

// IsIn reports whether a path is in a folder or below it.
func IsIn(folder, path string) bool {
	relative, err := filepath.Rel(Real(folder), Real(path))
	return err == nil && filepath.IsLocal(relative)
}

// Around returns the nearest folder, from dir upwards, that holds all of the paths.
func Around(dir string, all ...string) string {
	for _, path := range all {
		for !IsIn(dir, path) && filepath.Dir(Real(dir)) != Real(dir) {
			dir = filepath.Join(dir, "..")
		}
	}
	return dir
}
