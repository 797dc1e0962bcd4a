package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

// Journal is the file, in each of a transaction's folders, in which it keeps what it
// needs to undo its changes. If it exists when a command starts, an earlier run was
// killed.
const Journal = ".keyed-undo.json"

// A record is the content of a journal. Its paths are relative to its folder.
type record struct {
	State string  `json:"state"`
	Files []entry `json:"files"`
}

func (t *Transaction) save() error {
	for _, dir := range t.Dirs {
		saved := record{State: t.State}
		for _, e := range t.entries {
			file := *e
			file.Path, _ = filepath.Rel(paths.Real(dir), paths.Real(e.Path)) // Both are absolute.
			saved.Files = append(saved.Files, file)
		}
		text, err := json.Marshal(saved)
		if err == nil {
			err = atomic.WriteFile(filepath.Join(dir, Journal), bytes.NewReader(text))
		}
		if err != nil {
			return fmt.Errorf("Cannot write %s, which is needed to undo the changes: %w", Journal, err)
		}
	}
	return nil
}

// byHand says how to go on when a killed run's changes are not undone.
const byHand = "If that run had other folders, give the same ones. " +
	"Otherwise compare your files with version control, " +
	"and keep or revert the changes. " +
	"If they were applied, keep them. Then delete " + Journal + "."

// Killed returns the transaction that a killed run left in any of the folders, or nil. allowed
// says which files such a run could have changed.
func Killed(dirs []string, allowed func(path string) bool) (*Transaction, error) {
	for _, dir := range dirs {
		journal := filepath.Join(dir, Journal)
		text, err := Read(journal)
		var saved record
		switch {
		case err != nil:
			return nil, err
		case text == nil:
			continue
		case json.Unmarshal(text, &saved) != nil || len(saved.Files) == 0:
			return nil, message.Error(
				journal+" is left from a run that was killed, and is damaged or from another release.", byHand)
		}
		t := &Transaction{Dirs: dirs, State: saved.State}
		for _, e := range saved.Files {
			if e.Path = filepath.Join(dir, e.Path); !allowed(e.Path) {
				fact := fmt.Sprintf("%s names %s, which is no file of these modules, so nothing was restored.",
					journal, message.Quote(e.Path))
				return nil, message.Error(fact, byHand)
			}
			t.entries = append(t.entries, &e)
		}
		return t, nil
	}
	return nil, nil
}

// Recover undoes a killed transaction, and returns the files restored. It changes nothing
// unless they and the state are as the transaction left them.
func (t *Transaction) Recover(state string) ([]string, error) {
	const killed = "An earlier run was killed before it finished, and "
	if t.State == "" || t.State != state {
		return nil, message.Error(
			killed+
				"the state may have changed since. Undoing its changes could destroy what they moved, so nothing was restored.",
			byHand)
	}
	for _, e := range t.entries {
		if current, err := Read(e.Path); err != nil {
			return nil, err
		} else if !same(current, e.Original) && !e.Foreign && !slices.Contains(e.Written, digest(current)) {
			return nil, message.Error(killed+message.Visible(e.Path)+" was edited since, so nothing was restored.", byHand)
		}
	}
	return t.restore()
}
