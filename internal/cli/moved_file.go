package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/natefinch/atomic"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A movedFile is the file that migrate appends to.
type movedFile struct {
	// name is as the user gave it, and path has links resolved, so that writing
	// does not replace a link with a file.
	name, path string
	original   []byte
	existed    bool
	// written is what the file holds now, as far as this run knows.
	written []byte
	// existing holds the moved blocks in the file and in the module around it.
	existing []address.Move
}

func openMovedFile(name string) (*movedFile, error) {
	if strings.HasSuffix(name, ".json") {
		return nil, message.Error(fmt.Sprintf("--out is %s, but the blocks are HCL.", name), "Give a .tf or .tofu file.")
	}
	f := &movedFile{name: name, path: name}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		f.path = resolved
	}
	var err error
	f.original, err = os.ReadFile(f.path)
	if f.existed, f.written = err == nil, f.original; err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if bytes.IndexByte(f.original, 0) >= 0 {
		return nil, message.Error(name+" is saved as UTF-16, which the CLI cannot read.", "Save it as UTF-8.")
	}
	own, diags := hclsyntax.ParseConfig(f.original, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, message.Error(fmt.Sprintf("Cannot append to a file that does not parse: %s", diags), "Correct it, or choose another file with --out.")
	}
	neighbours, err := movesBeside(name)
	f.existing = append(address.MovesIn(own.Body), neighbours...)
	return f, err
}

// movesBeside reads what it can of the other files in a file's module. The CLI
// reports those that do not parse.
func movesBeside(path string) ([]address.Move, error) {
	dir := filepath.Dir(path)
	entries, err := os.ReadDir(dir)
	var moves []address.Move
	parser := hclparse.NewParser()
	for _, entry := range entries {
		parse := parser.ParseHCLFile
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if isJSON {
			parse = parser.ParseJSONFile
		}
		if !isConfiguration(name) || entry.Name() == filepath.Base(path) {
			continue
		}
		if file, _ := parse(filepath.Join(dir, entry.Name())); file != nil {
			moves = append(moves, address.MovesIn(file.Body)...)
		}
	}
	return moves, err
}

// isConfiguration reports whether the CLIs read a file of that name.
func isConfiguration(name string) bool {
	return !strings.HasPrefix(name, ".") && (filepath.Ext(name) == ".tf" || filepath.Ext(name) == ".tofu")
}

// isInRootModule reports whether a plan in the current directory reads the file.
func (f *movedFile) isInRootModule() bool {
	here, hereErr := os.Stat(".")
	there, thereErr := os.Stat(filepath.Dir(f.name))
	return hereErr == nil && thereErr == nil && os.SameFile(here, there) && isConfiguration(filepath.Base(f.name))
}

// write makes the file its original text followed by the moves.
func (f *movedFile) write(moves []address.Move) error {
	addition := address.Blocks(moves)
	switch trailing := f.original[len(bytes.TrimRight(f.original, "\r\n")):]; {
	case len(f.original) == 0:
	case len(trailing) == 0:
		addition = "\n\n" + addition
	case bytes.Count(trailing, []byte("\n")) == 1:
		addition = "\n" + addition
	}
	if bytes.Contains(f.original, []byte("\r\n")) {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return f.replace(append(bytes.Clone(f.original), addition...))
}

func (f *movedFile) restore() error {
	switch {
	case bytes.Equal(f.written, f.original):
		return nil
	case f.existed:
		return f.replace(f.original)
	}
	if err := f.checkUntouched(); err != nil {
		return err
	}
	return os.Remove(f.path)
}

func (f *movedFile) replace(content []byte) error {
	if err := f.checkUntouched(); err != nil {
		return err
	}
	if err := atomic.WriteFile(f.path, bytes.NewReader(content)); err != nil {
		return fmt.Errorf("Cannot write %s: %w", f.name, err)
	}
	if f.written = content; f.existed {
		return nil
	}
	return os.Chmod(f.path, 0o644)
}

// checkUntouched guards the edits that a person makes during a long plan.
func (f *movedFile) checkUntouched() error {
	if current, _ := os.ReadFile(f.path); !bytes.Equal(current, f.written) {
		return message.Error(f.name+" was edited while migrate ran, so it was not overwritten.", "Look the file over, and run migrate again.")
	}
	return nil
}
