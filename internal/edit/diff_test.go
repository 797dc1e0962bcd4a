package edit

import (
	"os"
	"strings"
	"testing"
)

func TestADiffAppliesInTheFolderThatHoldsEveryFile(t *testing.T) {
	diff, folder, err := Diff("root",
		[]Change{{"root/a é.tf", []byte("old\n"), []byte("new\n")}, {"m/b.tf", nil, []byte("new\n")}})
	for _, line := range []string{`--- "a/root/a\040\303\251.tf"`, "-old\n+new", "--- /dev/null\n+++ b/m/b.tf"} {
		if err != nil || folder != "." || !strings.Contains(diff, line) {
			t.Errorf("no %q in the diff for %s: %v\n%s", line, folder, err, diff)
		}
	}
}

func TestAppendLeavesOneBlankLineInTheFilesOwnLineEnds(t *testing.T) {
	for original, want := range map[string]string{
		"": "b\n", "a": "a\n\nb\n", "a\n": "a\n\nb\n", "a\n\n": "a\n\nb\n", "a\r\n": "a\r\n\r\nb\r\n",
	} {
		if got := string(Append([]byte(original), "b\n")); got != want {
			t.Errorf("%q: got %q", original, got)
		}
	}
}

func TestAChangeIsRefusedIfTheFileIsNotAsItWasRead(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "edited", "theirs")
	write(t, "locked", "old")
	if err := os.Chmod("locked", 0o444); err != nil {
		t.Fatal(err)
	}
	for path, phrase := range map[string]string{"edited": "edited while the command ran", "locked": "read-only"} {
		if err := (Change{path, []byte("old"), []byte("new")}).Write(); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	wantFiles(t, map[string]string{"edited": "theirs", "locked": "old"})
}
