package edit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// An Edit puts text in place of the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Splice makes edits that do not overlap. Insertions at one place keep their order.
func Splice(source string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var result strings.Builder
	done := 0
	for _, e := range edits {
		result.WriteString(source[done:e.Start])
		result.WriteString(e.Text)
		done = e.End
	}
	return result.String() + source[done:]
}

// Diff returns the changes as a unified diff, and the folder to apply it in. That
// is the current one unless a file lies outside, which git apply would refuse.
func Diff(changes []Change) (diff, folder string, _ error) {
	folder = "."
	for _, c := range changes {
		for outside := filepath.Join(folder, ".."); strings.HasPrefix(c.Path, outside+string(filepath.Separator)); outside = filepath.Join(folder, "..") {
			folder = outside
		}
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	var all strings.Builder
	for _, c := range changes {
		path, _ := filepath.Rel(filepath.Join(here, folder), filepath.Join(here, c.Path))
		before := diffName("a/", path)
		if c.Before == nil {
			before = "/dev/null"
		}
		all.WriteString(udiff.Unified(before, diffName("b/", path), string(c.Before), string(c.After)))
	}
	return all.String(), folder, err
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
