package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A movedFile is the file that migrate appends to.
type movedFile struct {
	path     string
	original []byte
	// moves are those that it has already, whether or not the CLI reads it.
	moves []address.Move
}

func openMovedFile(path string) (*movedFile, error) {
	file := &config.File{Path: path}
	if file.IsJSON() {
		return nil, message.Error(fmt.Sprintf("--out is %s, but the blocks are HCL.", path), "Give a .tf or .tofu file.")
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, message.Error(fmt.Sprintf("--out is %s, but there is no such folder.", path),
			"Give a file in the root module.")
	}
	var err error
	if file.Source, err = edit.Read(path); err != nil {
		return nil, err
	}
	alone := config.NewModule(filepath.Dir(path), []*config.File{file})
	if len(alone.Problems) > 0 {
		problem := alone.Problems[0]
		return nil, message.Error(fmt.Sprintf("Cannot append to %s, at line %d: %s",
			path, file.Place(problem.At.Start).Line, problem.Fact), problem.Remedy+" Or choose another file with --out.")
	}
	return &movedFile{path: path, original: file.Source, moves: MovesOfRoot(alone)}, nil
}

// MovesOfRoot returns the moves that a root module's blocks make.
func MovesOfRoot(root *config.Module) []address.Move {
	var moves []address.Move
	for _, block := range root.Moves {
		moves = append(moves, block.In(nil))
	}
	return moves
}

// with is the change that makes the file its original text followed by the moves.
func (f *movedFile) with(moves []address.Move) edit.Change {
	change := edit.Change{Path: f.path, Before: f.original, After: f.original}
	if len(moves) > 0 {
		change.After = edit.Append(f.original, address.Format(address.ForRootModule(moves)))
	}
	return change
}

// locate loads the configuration that the file is for, and reports whether the CLI reads
// the file. It refuses a configuration file in which the blocks would not work, such as
// one in a child module.
func (m *Migration) locate(f *movedFile, dialect config.Dialect) (isRead bool, err error) {
	dir, name := filepath.Dir(f.path), filepath.Base(f.path)
	tree, err := config.Load(m.Planner.Dir, dialect)
	if err != nil {
		return false, err
	}
	inFolder := slices.IndexFunc(tree.Calls, func(call *config.Call) bool { return sameFolder(call.Module.Dir, dir) })
	if inFolder > 0 {
		return false, message.Error(fmt.Sprintf(
			"--out is in the folder of %s, but the blocks have addresses from the root module.", tree.Calls[inFolder].Path),
			"Give a file in the root module, which may move objects inside any child.")
	}
	// A plan from a file may be that of another folder.
	if inFolder < 0 && !m.Planner.PlansItself() {
		if tree, err = config.Load(dir, dialect); err != nil {
			return false, err
		}
		inFolder = 0
	}
	m.Evidence.Source, m.Evidence.Existing = tree, MovesOfRoot(tree.Root())
	names, err := config.FileNames(dir)
	switch {
	case err != nil || inFolder < 0 || !config.OpenTofu.Reads(name, nil):
		return false, err
	case (&config.File{Path: name}).IsOverride():
		return false, message.Error(f.path+" is an override file, which may not hold moved blocks.",
			"Choose another file with --out.")
	case dialect.Reads(name, names):
		return true, nil
	case dialect == config.Terraform:
		return false, message.Error("The plan is Terraform's, and Terraform does not read "+f.path+".",
			"Give a .tf file with --out, or choose OpenTofu with --cli tofu.")
	default:
		return false, message.Error("OpenTofu does not read "+f.path+", because a .tofu file of the same name hides it.",
			"Give that file, or another name, with --out.")
	}
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
