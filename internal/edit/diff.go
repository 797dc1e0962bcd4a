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
		path, err := filepath.Rel(RealPath(folder), RealPath(c.Path))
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
	relative, err := filepath.Rel(RealPath(folder), RealPath(path))
	return err != nil || filepath.IsLocal(relative)
}

// RealPath makes a path absolute, and follows its links. The file itself need not exist.
func RealPath(path string) string {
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
