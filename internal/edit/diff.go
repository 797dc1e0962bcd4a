package edit

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

// Diff returns the changes as a unified diff, and the folder to apply it in. That is dir
// unless a file lies outside, which git apply would refuse.
func Diff(dir string, changes []Change) (diff, folder string, _ error) {
	folder = dir
	for _, c := range changes {
		folder = paths.Around(folder, c.Path)
	}
	var all strings.Builder
	for _, c := range changes {
		path, err := filepath.Rel(paths.Real(folder), paths.Real(c.Path))
		if err != nil {
			return "", "", err
		}
		before, after := diffName("a/", path), diffName("b/", path)
		if c.Before == nil {
			before = "/dev/null"
		} else if c.After == nil {
			after = "/dev/null"
		}
		all.WriteString(udiff.Unified(before, after, string(c.Before), string(c.After)))
	}
	return all.String(), folder, nil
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
