package edit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Transaction changes files, and then either keeps all of its changes or none.
type Transaction struct {
	// Dirs each get a journal.
	Dirs []string
	// State identifies the state as it was at the start, or is empty if that is not known.
	State   string
	entries []*entry
}

// An entry is a file that a transaction has touched, or is about to.
type entry struct {
	Path string `json:"path"`
	// Original is null for a file that did not exist.
	Original []byte `json:"original"`
	// Written has the digest of each content that the transaction gave the file.
	Written []string `json:"written"`
	// Foreign is set for a file that another program writes during the transaction, as
	// init does the lock file.
	Foreign bool `json:"foreign"`

	current []byte
}

func digest(content []byte) string {
	if content == nil {
		return "absent"
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

func (t *Transaction) entryFor(path string, original []byte) *entry {
	if i := slices.IndexFunc(t.entries, func(e *entry) bool { return e.Path == path }); i >= 0 {
		return t.entries[i]
	}
	t.entries = append(t.entries, &entry{Path: path, Original: original, current: original})
	return t.entries[len(t.entries)-1]
}

// Write makes changes. A file may be written again, with the same Before.
func (t *Transaction) Write(changes ...Change) error {
	for _, c := range changes {
		if err := CheckWritable(c.Path); err != nil {
			return err
		}
	}
	for _, c := range changes {
		e := t.entryFor(c.Path, c.Before)
		e.Written = append(e.Written, digest(c.After))
	}
	if err := t.save(); err != nil {
		return err
	}
	for _, c := range changes {
		e := t.entryFor(c.Path, c.Before)
		if err := (Change{c.Path, e.current, c.After}).Write(); err != nil {
			return err
		}
		e.current = c.After
	}
	return nil
}

// Watch records a file that another program is about to change, so that an undo restores
// it too.
func (t *Transaction) Watch(path string) error {
	original, err := Read(path)
	if err != nil {
		return err
	}
	t.entryFor(path, original).Foreign = true
	return t.save()
}

// Restore undoes what another program did to one file, if that is watched.
func (t *Transaction) Restore(path string) error {
	if i := slices.IndexFunc(t.entries, func(e *entry) bool { return e.Path == path && e.Foreign }); i >= 0 {
		return replace(path, t.entries[i].Original)
	}
	return nil
}

// Finish keeps the changes if failure is nil and the files still hold them.
// Otherwise it restores the files, and returns why.
func (t *Transaction) Finish(failure error) error {
	for _, e := range t.entries {
		if current, _ := Read(e.Path); failure == nil && !e.Foreign && !same(current, e.current) {
			failure = editedMeanwhile(e.Path)
		}
	}
	if failure != nil {
		return errors.Join(failure, t.Undo())
	}
	return t.close()
}

// Undo restores the files.
func (t *Transaction) Undo() error {
	_, err := t.restore()
	return err
}

func (t *Transaction) close() (err error) {
	if len(t.entries) == 0 {
		return nil
	}
	for _, dir := range t.Dirs {
		err = errors.Join(err, replace(filepath.Join(dir, Journal), nil))
	}
	t.entries = nil
	return err
}

// restore puts the files back, and returns those that it changed. A file that a person
// has edited since is left alone, and its original is saved beside it.
func (t *Transaction) restore() (restored []string, _ error) {
	var problems message.Problems
	for _, e := range t.entries {
		current, err := Read(e.Path)
		switch {
		case err != nil:
		case same(current, e.Original):
		case e.Foreign || slices.Contains(e.Written, digest(current)):
			err, restored = replace(e.Path, e.Original), append(restored, e.Path)
		case e.Original == nil:
			problems.Add(e.Path+" was edited after this tool created it, so it was not removed.",
				"Move your own lines out of it, and delete it.")
		default:
			err = replace(e.Path+".orig", e.Original)
			problems.Add(e.Path+" was edited after this tool read it, so it was not restored.",
				"Compare it with "+e.Path+".orig, which is how it was before.")
		}
		if err != nil {
			return restored, fmt.Errorf("%w\n\n%s", err, "The next run will try again to restore the files, from "+Journal+".")
		}
	}
	return restored, errors.Join(problems.Err(), t.close())
}
