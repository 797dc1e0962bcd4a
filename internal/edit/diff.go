package edit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the changes as a unified diff, and the folder to apply it in. That is dir
// unless a file lies outside, which git apply would refuse.
func Diff(dir string, changes []Change) (diff, folder string, _ error) {
	folder = dir
	for _, c := range changes {
		for !IsIn(folder, c.Path) {
			folder = filepath.Join(folder, "..")
		}
	}
	var all strings.Builder
	for _, c := range changes {
		path, err := filepath.Rel(resolved(folder), resolved(c.Path))
		if err != nil {
			return "", "", err
		}
		before := diffName("a/", path)
		if c.Before == nil {
			before = "/dev/null"
		}
		all.WriteString(udiff.Unified(before, diffName("b/", path), string(c.Before), string(c.After)))
	}
	return all.String(), folder, nil
}

// IsIn reports whether a path is in a folder or below it.
func IsIn(folder, path string) bool {
	relative, err := filepath.Rel(resolved(folder), resolved(path))
	return err != nil || filepath.IsLocal(relative)
}

// resolved makes a path absolute, starting from the real path of the current folder.
func resolved(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	return filepath.Join(here, path)
}

// diffName quotes a name as git does, if it has anything but plain ASCII in it.
func diffName(side, path string) string {
	name := side + filepath.ToSlash(path)
	var quoted strings.Builder
	for _, c := range []byte(name) {
		if c <= ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	if quoted.String() == name {
		return name
	}
	return `"` + quoted.String() + `"`
}
