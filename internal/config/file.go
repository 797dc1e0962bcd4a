package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Dialect is the CLI whose rules decide which files are read.
type Dialect int

// The dialects. OpenTofu also reads .tofu files, and each of those hides the .tf
// file of the same name.
const (
	Terraform Dialect = iota
	OpenTofu
)

// Reads reports whether the CLI reads a file of that name, in a folder that
// holds the other names.
func (d Dialect) Reads(name string, others []string) bool {
	native, isJSON := strings.CutSuffix(name, ".json")
	stem, isTF := strings.CutSuffix(native, ".tf")
	switch {
	case strings.HasPrefix(name, "."):
		return false
	case !isTF:
		return d == OpenTofu && strings.HasSuffix(native, ".tofu")
	case isJSON:
		return d == Terraform || !slices.Contains(others, stem+".tofu.json")
	default:
		return d == Terraform || !slices.Contains(others, stem+".tofu")
	}
}

// A File is one file of a module.
type File struct {
	Path   string
	Source []byte
	// Unreadable is why there is no Source.
	Unreadable error
	IsLink     bool
	// LinkedFrom is a file in another module that is a link to this one, if one is known.
	LinkedFrom string

	// Body is empty if the file has a Problem. For a JSON file, it is the same
	// configuration in native syntax.
	Body *hclsyntax.Body
	// native is the text that Body was parsed from.
	native []byte
	// origins has, for each line of native, the place in the JSON file that it came
	// from.
	origins []hcl.Pos
}

// ReadFile reads a file from disk, and does not parse it yet.
func ReadFile(path string) *File {
	f := &File{Path: path}
	f.Source, f.Unreadable = os.ReadFile(path)
	if info, err := os.Lstat(path); err == nil {
		f.IsLink = info.Mode()&fs.ModeSymlink != 0
	}
	return f
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// IsOverride reports whether the file's blocks are merged into other files'.
func (f *File) IsOverride() bool {
	name := strings.TrimSuffix(filepath.Base(f.Path), ".json")
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// Place returns where a position in Body is in the file itself.
func (f *File) Place(at hcl.Pos) hcl.Pos {
	if at.Line <= len(f.origins) {
		return f.origins[at.Line-1]
	}
	return at
}

// A Problem is why a file could not be read. At is as in Body: see Place.
type Problem struct {
	At           hcl.Range
	Fact, Remedy string
}

// parse fills in Body, or says why it cannot.
func (f *File) parse() *Problem {
	f.Body = &hclsyntax.Body{}
	start := hcl.Range{Filename: f.Path, Start: hcl.InitialPos}
	switch {
	case f.IsLink && errors.Is(f.Unreadable, fs.ErrNotExist):
		return &Problem{start, "The file is a link to something that does not exist.", "Correct the link, or delete it."}
	case f.Unreadable != nil:
		return &Problem{
			start, "The file cannot be read: " + cmp.Or(errors.Unwrap(f.Unreadable), f.Unreadable).Error() + ".",
			"Check its permissions.",
		}
	case bytes.IndexByte(f.Source[:min(len(f.Source), 4)], 0) >= 0:
		return &Problem{start, "The file is saved as UTF-16, which the CLI cannot read.", "Save it as UTF-8."}
	case nestsTooDeeply(f.Source):
		return &Problem{start, "The file nests brackets more than 1,000 deep.", "Correct it."}
	}
	var diags hcl.Diagnostics
	if f.native = f.Source; f.IsJSON() {
		f.native, f.origins, diags = nativeFromJSON(f.Source, f.Path)
	}
	if !diags.HasErrors() {
		var parsed *hcl.File
		if parsed, diags = hclsyntax.ParseConfig(f.native, f.Path, hcl.InitialPos); !diags.HasErrors() {
			f.Body = parsed.Body.(*hclsyntax.Body)
			return nil
		}
	}
	return &Problem{*cmp.Or(diags[0].Subject, &start), diags[0].Summary + ". " + diags[0].Detail, "Correct it."}
}

// nestsTooDeeply guards the parser, which would run out of stack.
func nestsTooDeeply(source []byte) bool {
	const deepest = 1000
	depth := 0
	if !slices.ContainsFunc(source, func(c byte) bool {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
		return depth > deepest
	}) {
		return false
	}
	// Those brackets may have been in strings or comments.
	depth = 0
	tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos)
	return slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			depth--
		}
		return depth > deepest
	})
}
