package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// Each file in testdata is a module, in which "# want RULE" marks the lines at
// fault. Any other finding is a false alarm.
func TestRules(t *testing.T) {
	names, err := filepath.Glob("testdata/*.hcl")
	if err != nil || len(names) == 0 {
		t.Fatalf("no modules: %v", err)
	}
	marker := regexp.MustCompile(`# want (.*)`)
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for i, line := range strings.Split(string(source), "\n") {
			if found := marker.FindStringSubmatch(line); found != nil {
				want = append(want, fmt.Sprint(i+1, " ", found[1]))
			}
		}
		for saved, text := range map[string]string{
			"as it is": string(source), "by Notepad": "\ufeff" + strings.ReplaceAll(string(source), "\n", "\r\n"),
		} {
			var got []string
			for _, f := range Module(config.NewModule(".", []*config.File{{Path: name, Source: []byte(text)}})) {
				got = append(got, fmt.Sprint(f.Line, " ", f.Rule))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s, saved %s (-want +got):\n%s", name, saved, diff)
			}
		}
	}
}

func TestABrokenFileDoesNotHideTheRest(t *testing.T) {
	var got []string
	for _, f := range Module(config.NewModule(".", []*config.File{
		{Path: "broken.tf", Source: []byte("locals {\n  a = [1,\n}\n")},
		{Path: "main.tofu", Source: []byte(`resource "t" "u" { for_each = { for i, v in var.users : i => v } }`)},
		{Path: "variables.tf", Source: []byte(`variable "users" { type = list(string) }`)},
		{Path: "wide.tf", Source: []byte("\xff\xfel\x00o\x00")},
	})) {
		got = append(got, fmt.Sprintf("%s:%d:%d %s", f.File, f.Line, f.Column, f.Rule))
	}
	if diff := cmp.Diff([]string{"broken.tf:3:1 syntax", "main.tofu:1:20 index-key", "wide.tf:1:1 syntax"},
		got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
