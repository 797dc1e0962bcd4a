package edit

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	entries, _ := os.ReadDir(".")
	got := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(entry.Name())
		got[entry.Name()] = string(content)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// begin changes a file, fills an empty one, creates one, and has a program write a fourth.
func begin(t *testing.T) *Transaction {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, "a", "old")
	write(t, "empty", "")
	var transaction Transaction
	err := transaction.Write(Change{"a", []byte("old"), []byte("new")}, Change{"empty", []byte{}, []byte("new")}, Change{"b", nil, []byte("new")})
	if err := errors.Join(err, transaction.Watch("lock")); err != nil {
		t.Fatal(err)
	}
	write(t, "lock", "theirs")
	return &transaction
}

var original = map[string]string{"a": "old", "empty": ""}

func TestAllOrNothing(t *testing.T) {
	if err := begin(t).Finish(nil); err != nil {
		t.Error(err)
	}
	wantFiles(t, map[string]string{"a": "new", "empty": "new", "b": "new", "lock": "theirs"})

	failure := errors.New("failure")
	if err := begin(t).Finish(failure); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, original)

	begin(t)
	if restored, err := Recover("."); err != nil || len(restored) != 4 {
		t.Errorf("got %v, %v", restored, err)
	}
	wantFiles(t, original)
}

func TestAPersonsEditIsNeverOverwritten(t *testing.T) {
	transaction := begin(t)
	write(t, "a", "mine")
	if err := transaction.Finish(nil); err == nil || !strings.Contains(err.Error(), "a.orig") {
		t.Errorf("got %v", err)
	}
	wantFiles(t, map[string]string{"a": "mine", "a.orig": "old", "empty": ""})
}
