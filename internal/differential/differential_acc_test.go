package differential

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

var realHistories = flag.Uint64("real-histories", 3, "how many histories go through the real CLI")

// A side is the original or the converted code, with its state and all that the CLI has
// printed of it or stored.
type side struct {
	*acctest.Workspace
	printed, stored string
}

func (s *side) apply(t *testing.T, variables string, args ...string) (objects, error) {
	s.File("terraform.tfvars.json", variables)
	out, err := s.Run(t.Context(), "apply", append([]string{"-auto-approve"}, args...)...)
	s.printed, s.stored = s.printed+out+fmt.Sprint(err), s.stored+s.Read("terraform.tfstate")
	var outputs map[string]struct{ Value []string }
	if err := json.Unmarshal(s.State().Outputs, &outputs); err != nil {
		t.Fatal(err)
	}
	found := objects{}
	for name, output := range outputs {
		found[name] = output.Value
	}
	return found, err
}

func TestAccConvertedCodeIsNeverWorseThanCount(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	for seed := range *realHistories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 2))
			e := &editor{Rand: r, module: generateModule(r)}
			count := &side{Workspace: acctest.Bare(t).Config(e.source)}
			keyed := &side{Workspace: acctest.Bare(t).Config(e.source)}
			s, opening := step{module: e.module}, e.opening()
			// both applies an edit to each side, unless the converted code stops the plan.
			both := func(in inputs, args ...string) (stopped bool) {
				t.Logf("apply %s with %s", args, in.json(e.module))
				var errs [2]error
				if s.converted[1], errs[0] = keyed.apply(t, in.json(e.module), args...); strings.Contains(fmt.Sprint(errs[0]),
					"Cannot key the items") {
					return true
				}
				s.count[1], errs[1] = count.apply(t, in.json(e.module), args...)
				for _, err := range errs {
					if err != nil && !strings.Contains(err.Error(), "Asked to fail") {
						t.Fatalf("%v\n%s", err, keyed.Read("main.tf"))
					}
				}
				return false
			}
			both(opening[0])
			s.hasNames = fix(t, keyed, e.repeats || seed%3 == 0)
			if both(opening[0]) || both(opening[1]) {
				t.Fatalf("the upgrade or a deletion stops the plan:\n%s", keyed.printed)
			}
			s.before = opening[1]
			for _, interruption := range []string{"", pick(r, "-var=fail=true", "-target=terraform_data.host")} {
				s.count[0], s.converted[0], s.halfway = s.count[1], s.converted[1], nil
				if s.after = e.edit(s.before, pick(r, allEdits...)); interruption != "" && !both(s.after, interruption) {
					s.halfway, s.after = new(s.after), e.edit(s.after, pick(r, singleEdits...))
				}
				if both(s.after) {
					s.count[1], s.converted[1] = s.count[0], s.converted[0]
					continue
				}
				if losses, _ := s.losses(); losses != nil {
					t.Fatalf("loses %v:\n%s", losses, keyed.Read("main.tf"))
				}
				s.before = s.after
			}
			if leaks := slices.Concat(secretsAdded(count.printed, keyed.printed),
				secretsAdded(count.stored, keyed.stored)); leaks != nil {
				t.Errorf("gives away %v:\n%s", leaks, keyed.Read("main.tf"))
			}
		})
	}
}

// fix converts a side with the real command, and reports whether that gave names.
func fix(t *testing.T, s *side, noPlan bool) (hasNames bool) {
	args := []string{"fix", "--cli", s.CLI, "--up-to", "8"}
	if noPlan {
		args = append(args, "--no-plan")
	}
	cmd := exec.CommandContext(t.Context(), s.Provider, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	out, err := cmd.CombinedOutput()
	if s.printed += string(out); err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, s.Read("main.tf"))
	}
	if noPlan {
		s.InitWith()
	}
	return strings.Contains(string(out), "names from")
}
