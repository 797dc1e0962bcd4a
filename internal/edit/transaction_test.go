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
	transaction := Transaction{Dirs: []string{"."}, State: "serial 1"}
	err := transaction.Write(Change{"a", []byte("old"), []byte("new")},
		Change{"empty", []byte{}, []byte("new")}, Change{"b", nil, []byte("new")})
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

}

func TestRecoveryNeedsTheFilesAndTheStateAsTheyWereLeft(t *testing.T) {
	recoverWith := func(state string, allowed bool) error {
		killed, err := Killed([]string{"."}, func(string) bool { return allowed })
		if err == nil {
			_, err = killed.Recover(state)
		}
		return err
	}
	refuses := func(err error, phrase string) {
		t.Helper()
		if content, _ := Read("b"); err == nil || !strings.Contains(err.Error(), phrase) || string(content) != "new" {
			t.Errorf("got %v, and b holds %q", err, content)
		}
	}
	begin(t)
	refuses(recoverWith("serial 2", true), "the state may have changed")
	refuses(recoverWith("serial 1", false), "no file of these modules")
	write(t, "a", "mine")
	refuses(recoverWith("serial 1", true), "a was edited since")
	write(t, "a", "new")
	if err := recoverWith("serial 1", true); err != nil {
		t.Error(err)
	}
	wantFiles(t, original)
}

func TestOneRunAtATime(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 2 {
		release, err := Lock(".")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Lock("."); err == nil || !strings.Contains(err.Error(), "Another fix or migrate is running") {
			t.Errorf("got %v", err)
		}
		release()
		wantFiles(t, map[string]string{})
	}
}

func TestAPersonsEditIsNeverOverwritten(t *testing.T) {
	transaction := begin(t)
	write(t, "a", "mine")
	if err := transaction.Finish(nil); err == nil || !strings.Contains(err.Error(), "a.orig") {
		t.Errorf("got %v", err)
	}
	wantFiles(t, map[string]string{"a": "mine", "a.orig": "old", "empty": ""})
}
