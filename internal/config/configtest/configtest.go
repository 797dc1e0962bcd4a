// Package configtest turns text archives into configurations, for tests.
package configtest

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

var update = flag.Bool("update", false, "rewrite the archives' expected files")

// Load writes an archive's files to a new folder, makes that the current one, and loads
// it as a root module. Text before the first file is main.tf. A file named "a -> b" is a
// link.
func Load(t *testing.T, archive string) *config.Tree {
	t.Helper()
	t.Chdir(t.TempDir())
	parsed := txtar.Parse([]byte(archive))
	if len(parsed.Comment) > 0 {
		parsed.Files = append(parsed.Files, txtar.File{Name: "main.tf", Data: parsed.Comment})
	}
	for _, file := range parsed.Files {
		name, target, isLink := strings.Cut(file.Name, " -> ")
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, file.Data, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	tree, err := config.Load(".", config.Terraform)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Golden runs a test for each archive in testdata. The files that the test returns must
// be those under want/ in the archive.
func Golden(t *testing.T, test func(*testing.T, *config.Tree) []txtar.File) {
	folder, _ := filepath.Abs("testdata")
	paths, err := filepath.Glob(filepath.Join(folder, "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			want, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			inputs := slices.DeleteFunc(slices.Clone(want.Files), func(f txtar.File) bool {
				return strings.HasPrefix(f.Name, "want/")
			})
			got := &txtar.Archive{Comment: want.Comment, Files: inputs}
			for _, file := range test(t, Load(t, string(txtar.Format(&txtar.Archive{Files: inputs})))) {
				got.Files = append(got.Files, txtar.File{Name: "want/" + file.Name, Data: file.Data})
			}
			if *update {
				err = os.WriteFile(path, txtar.Format(got), 0o644)
			} else if diff := cmp.Diff(string(txtar.Format(want)), string(txtar.Format(got))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}
