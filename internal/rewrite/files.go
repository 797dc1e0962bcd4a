package rewrite

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
)

const byteOrderMark = "\ufeff"

// A fileSet gathers the changes to each file, by path.
type fileSet map[string]*changedFile

type changedFile struct {
	// original is nil for a new file.
	original []byte
	// example is a file whose line ends to use.
	example  []byte
	edits    []udiff.Edit
	appended []string
	// moves counts the moved blocks in appended. A JSON file has jsonMoves and comments instead.
	moves               int
	jsonMoves, comments []string
	isDeleted           bool
}

func (s fileSet) edit(file *config.File, e udiff.Edit) {
	if s[file.Path] == nil {
		s[file.Path] = &changedFile{original: file.Source, example: file.Source}
	}
	s[file.Path].edits = append(s[file.Path].edits, e)
}

func (s fileSet) delete(file *config.File) {
	s[file.Path] = &changedFile{original: file.Source, isDeleted: true}
}

// add appends text to a file of a module, and returns its path.
func (s fileSet) add(m *config.Module, name, text string) string {
	path := s.open(m, name)
	s[path].appended = append(s[path].appended, text)
	return path
}

// open returns the path of a file to append to, which need not exist. It picks another name
// if the file may not be edited, or if a .tofu file would hide it.
func (s fileSet) open(m *config.Module, name string) string {
	stem, extension, _ := strings.Cut(name, ".")
	for attempt := 2; ; attempt++ {
		path := filepath.Join(m.Dir, name)
		hider := filepath.Join(m.Dir, strings.Replace(name, ".tf", ".tofu", 1))
		rivals := filter(slices.Concat(m.Files, m.Companions), func(f *config.File) bool {
			return f.Path == path || f.Path == hider
		})
		switch {
		case s[path] != nil && len(rivals) <= 1:
			return path
		case len(rivals) == 0:
			s[path] = &changedFile{}
			if len(m.Files) > 0 {
				s[path].example = m.Files[0].Source
			}
			return path
		case len(rivals) == 1 && rivals[0].Path == path && canAppendTo(m, rivals[0]):
			s[path] = &changedFile{original: rivals[0].Source, example: rivals[0].Source}
			return path
		}
		if name = fmt.Sprintf("%s_%d.%s", stem, attempt, extension); stem+"."+extension == overrideFile {
			name = fmt.Sprintf("keyed_%d_override.tf", attempt)
		}
	}
}

func canAppendTo(m *config.Module, file *config.File) bool {
	if file.IsJSON() {
		return !file.IsLink && file.LinkedFrom == "" && slices.Contains(m.Files, file) && holdsOnlyMoves(file.Source)
	}
	return whyUneditable(m, file) == ""
}

func (s fileSet) moves() (total int) {
	for _, f := range s {
		total += f.moves
	}
	return total
}

func (s fileSet) changes() []edit.Change {
	var changes []edit.Change
	for _, path := range slices.Sorted(maps.Keys(s)) {
		f := s[path]
		lineEnd := edit.InLineEndsOf(f.original, "\n")
		for i, e := range f.edits {
			f.edits[i].New = string(edit.InLineEndsOf(lineEnd, e.New))
		}
		after := []byte(splice(string(f.original), f.edits))
		// In a file that was formatted, an edit may change how its neighbours line up.
		if len(f.edits) > 0 && bytes.Equal(format(f.original), f.original) {
			after = format(after)
		}
		for _, text := range f.appended {
			after = edit.Append(after, string(edit.InLineEndsOf(f.example, text)))
		}
		if f.jsonMoves != nil {
			after = edit.InLineEndsOf(f.example, f.withJSONMoves())
		} else if f.isDeleted {
			after = nil
		}
		changes = append(changes, edit.Change{Path: path, Before: f.original, After: after})
	}
	return changes
}

func splice(source string, edits []udiff.Edit) string {
	spliced, err := udiff.Apply(source, edits)
	if err != nil {
		panic(err) // editsIn makes no edits that overlap.
	}
	return spliced
}

func format(source []byte) []byte {
	if rest, marked := bytes.CutPrefix(source, []byte(byteOrderMark)); marked {
		return append([]byte(byteOrderMark), hclwrite.Format(rest)...)
	}
	return hclwrite.Format(source)
}

// above returns where to insert something that goes before a block and the comment
// that describes it. A banner or a licence stays on top.
func above(b *config.Block) int {
	source := b.File.Source
	top := len(source) - len(bytes.TrimPrefix(source, []byte(byteOrderMark)))
	lineStart := func(offset int) int { return max(top, bytes.LastIndexByte(source[:offset], '\n')+1) }
	start := lineStart(b.TypeRange.Start.Byte)
	if bytes.Contains(source[start:max(start, b.TypeRange.Start.Byte)], []byte("*/")) {
		return b.TypeRange.Start.Byte
	}
	at := start
	for at > top {
		previous := lineStart(at - 1)
		comment := string(bytes.TrimSpace(source[previous:at]))
		if strings.HasSuffix(comment, "*/") && bytes.Contains(source[:at], []byte("/*")) {
			previous = lineStart(bytes.LastIndex(source[:at], []byte("/*")))
			comment = string(bytes.TrimSpace(source[previous:at]))
		}
		isComment := strings.HasPrefix(comment, "#") || strings.HasPrefix(comment, "//") || strings.HasPrefix(comment, "/*")
		if !isComment || slices.ContainsFunc([]string{"####", "----", "====", "****"},
			func(rule string) bool { return strings.Contains(comment, rule) }) {
			break
		}
		at = previous
	}
	if at == top && bytes.Count(source[at:start], []byte("\n")) > 3 {
		return start
	}
	return at
}
