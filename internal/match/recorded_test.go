package match

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

var record = flag.Bool("record", false, "rewrite the recorded plans from the CLI under test")

var shortResource = regexp.MustCompile(`resource (\w+) `)

func expanded(configuration string) string {
	return shortResource.ReplaceAllString(configuration, `resource "terraform_data" "$1" `) + "\n"
}

func (s scenario) path() string { return filepath.Join("testdata", s.name+".json") }

func (s scenario) recorded(t *testing.T) []byte {
	t.Helper()
	source, err := os.ReadFile(s.path())
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func (s scenario) second() string {
	if s.after == "" {
		return expanded(s.before)
	}
	return expanded(s.after)
}

// verdicts summarises the report on a plan, and marks it if it lacks a phrase or
// shows a secret.
func (s scenario) verdicts(t *testing.T, plan []byte, without string) string {
	t.Helper()
	w := testbed.Workspace{Dir: t.TempDir()}
	if err := w.Write("main.tf", []byte(s.second())); err != nil {
		t.Fatal(err)
	}
	source, err := config.Load(w.Dir, config.Terraform)
	if err != nil {
		t.Fatal(err)
	}
	report, err := analyse(plan, Options{Source: source, without: without})
	if err != nil {
		t.Fatal(err)
	}
	summary, text := summarise(report), fmt.Sprintf("%v", report)
	for _, phrase := range s.says {
		if !strings.Contains(text, phrase) {
			summary += fmt.Sprintf("; no %q in %s", phrase, text)
		}
	}
	if strings.Contains(text, "hunter") {
		summary += "; a secret in " + text
	}
	return summary
}

func TestRecordedPlans(t *testing.T) {
	for _, s := range scenarios {
		if got := s.verdicts(t, s.recorded(t), ""); got != s.want {
			t.Errorf("%s:\n got %s\nwant %s", s.name, got, s.want)
		}
	}
}

func TestAccScenarios(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t)
			if strings.Contains(s.before+s.after, `"keyed_`) {
				w = acctest.New(t)
			}
			w.Config(expanded(s.before)).File("child/main.tf", expanded(s.child)).Vars(s.oldVars).Apply()
			for _, command := range s.between {
				if failing, fails := strings.CutPrefix(command, "!"); fails {
					w.Refuses(failing)
				} else if subcommand, target, isState := strings.Cut(command, " keyed_"); isState {
					w.Must(subcommand, "keyed_"+target)
				} else {
					w.Must(strings.Fields(command)[0], strings.Fields(command)[1:]...)
				}
			}
			w.Config(s.second()).Vars(s.newVars).Plan()
			plan := []byte(w.Must("show", "-json", testbed.PlanFile))
			if got := s.verdicts(t, plan, ""); got != s.want {
				t.Errorf("\n got %s\nwant %s", got, s.want)
			}
			if *record {
				if err := os.WriteFile(s.path(), append(acctest.Trimmed(t, string(plan)), '\n'), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
