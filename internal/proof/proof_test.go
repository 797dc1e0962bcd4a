package proof_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/config/configtest"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/proof"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

var record = flag.Bool("record", false, "rewrite the recorded plans from the CLI under test")

func TestMain(m *testing.M) { acctest.Main(m) }

// The variables' defaults are what is applied. The plans have one more user and one more disk.
const (
	shared = `
variable "users" { default = ["ann", "ben"] }
variable "disks" { default = ["a"] }
resource "terraform_data" "team" { input = local.members }
resource "terraform_data" "apart" { input = "alone" }
output "members" { value = local.members }
output "disks" { value = length(terraform_data.disk) }
`
	pending  = `users = ["ann", "ben", "cat"]` + "\n" + `disks = ["a", "b"]`
	original = shared + `
locals { members = terraform_data.user[*].triggers_replace }
resource "terraform_data" "user" {
  count            = length(var.users)
  triggers_replace = var.users[count.index]
}
resource "terraform_data" "disk" {
  count = length(var.disks)
  input = { name = var.disks[count.index], key = sensitive("hunter2") }
}`
	rewritten = shared + `
locals { members = [for name in var.users : terraform_data.user[name].triggers_replace] }
resource "terraform_data" "user" {
  for_each         = toset(var.users)
  triggers_replace = each.key
}
resource "keyed_count" "disks" { items = var.disks }
resource "terraform_data" "disk" {
  for_each = keyed_count.disks.positions
  input    = { name = var.disks[each.value], key = sensitive("hunter2") }
}
moved {
  from = terraform_data.user[0]
  to   = terraform_data.user["ann"]
}
moved {
  from = terraform_data.user[1]
  to   = terraform_data.user["ben"]
}
moved {
  from = terraform_data.disk[0]
  to   = terraform_data.disk["0"]
}`
)

// A pair is the plan of the original, and the plan of a rewrite that has a fault put in.
type pair struct {
	name string
	// fault holds pairs of texts to replace in the rewrite.
	fault []string
	// edited has ann deleted from the list in both plans.
	edited bool
	// want has each violation's fact, and its families.
	want []string
}

var pairs = []pair{
	{name: "sound"},
	{name: "moves-off-by-one", fault: []string{`user["ann"]`, `user["ben"]`, `user["ben"]`, `user["cat"]`}, want: []string{
		`user["ann"] would be created, which it was not before the rewrite. [user]`,
		`The plan would replace user[0]. Before the rewrite it would keep it. [user]`,
		`The plan would replace user[1]. Before the rewrite it would keep it. [user]`,
		`user[2] would no longer be in the plan. [user]`,
	}},
	{name: "another-value", fault: []string{"var.disks[each.value]", `replace(var.disks[each.value], "b", "c")`},
		want: []string{
			"input.name of disk[1] would change. [disk]",
		}},
	{name: "secret-unmasked",
		fault: []string{`sensitive("hunter2")`, `[sensitive("hunter2"), "hunter2"][each.value]`}, want: []string{
			"input of disk[1] would change. [disk]",
		}},
	{name: "another-order", fault: []string{"name in var.users", "name in reverse(var.users)"}, want: []string{
		"input[0] of team would change. [user]", `The output "members" would change. [user]`,
	}},
	{name: "unrelated", fault: []string{`"alone"`, `"other"`}, want: []string{
		"The plan would update apart. Before the rewrite it would keep it. []",
	}},
	{name: "edited", edited: true, fault: []string{`user["ann"]`, `user["gone"]`}},
	{name: "edited-with-no-move", edited: true,
		fault: []string{"user[1]", "user[7]", "user[0]", "user[8]"}, want: []string{
			"Objects of user that are still wanted would be destroyed or replaced. [user]",
		}},
}

func (p pair) variables() string {
	if p.edited {
		return `users = ["ben"]`
	}
	return pending
}

func (p pair) check(t *testing.T, source string, before, after *plan.Plan) {
	tree := facts.OfTree(configtest.Load(t, source))
	users, disks := tree.Families()[0], tree.Families()[1]
	decisions := decision.NewSet(tree, []decision.Decision{
		{
			Family: users, To: decision.Plain, Edited: p.edited,
			Naming: decision.Naming{Keys: map[string][]string{"": {"ann", "ben", "cat"}}},
		},
		{Family: disks, To: decision.Numbers},
	})
	report, err := match.Analyse(after, match.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range proof.Compare(before, after, report.Findings(), decisions) {
		var families []string
		for _, id := range v.Families {
			families = append(families, id.Block)
		}
		got = append(got, strings.ReplaceAll(fmt.Sprint(v.Fact, " ", families), "terraform_data.", ""))
	}
	if diff := cmp.Diff(p.want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func read(t *testing.T, text []byte) *plan.Plan {
	p, err := plan.Read(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p pair) path() string { return filepath.Join("testdata", p.name+".json") }

func (p pair) recorded(t *testing.T) (before, after *plan.Plan) {
	var plans [2]json.RawMessage
	text, err := os.ReadFile(p.path())
	if err != nil || json.Unmarshal(text, &plans) != nil {
		t.Fatalf("no recording: %v", err)
	}
	return read(t, plans[0]), read(t, plans[1])
}

func TestRecordedPairs(t *testing.T) {
	for _, p := range pairs {
		t.Run(p.name, func(t *testing.T) {
			before, after := p.recorded(t)
			p.check(t, original, before, after)
		})
	}
}

func TestOnlyWhatDependsOnAnEditedListMayHaveAMilderAction(t *testing.T) {
	for _, c := range []struct {
		object string
		action plan.Action
		want   []string
	}{
		{"apart", plan.Replace, []string{"The plan would replace apart. Before the rewrite it would keep it. []"}},
		{"team", plan.Replace, []string{"The plan would replace team. Before the rewrite it would update it. [user]"}},
		{"team", plan.Keep, nil},
	} {
		t.Run(fmt.Sprint(c.action, " ", c.object), func(t *testing.T) {
			p := pair{name: "edited", edited: true, want: c.want}
			before, after := p.recorded(t)
			i := slices.IndexFunc(after.Objects, func(o *plan.Object) bool {
				return o.Address.String() == "terraform_data."+c.object
			})
			after.Objects[i].Action = c.action
			p.check(t, original, before, after)
		})
	}
}

func TestTheClockExcusesOnlyWhatDependsOnNothingConverted(t *testing.T) {
	withClock := strings.NewReplacer(
		"local.members", "[local.members, plantimestamp()]", `"alone"`, "plantimestamp()").Replace(original)
	for _, p := range []pair{
		{name: "unrelated"},
		{name: "another-order", want: []string{
			"input[0] of team would change. [user]", `The output "members" would change. [user]`,
		}},
	} {
		t.Run(p.name, func(t *testing.T) {
			before, after := p.recorded(t)
			p.check(t, withClock, before, after)
		})
	}
}

func TestAccPairs(t *testing.T) {
	w := acctest.New(t).Config(original)
	w.Apply()
	w.Config(rewritten).InitWith()
	plans := map[string]json.RawMessage{}
	planOf := func(source, variables string) json.RawMessage {
		if plans[source+variables] == nil {
			w.Config(source).Vars(variables).Must("plan", "-out="+testbed.PlanFile)
			plans[source+variables] = acctest.Trimmed(t, w.Must("show", "-json", testbed.PlanFile))
		}
		return plans[source+variables]
	}
	for _, p := range pairs {
		before := planOf(original, p.variables())
		after := planOf(strings.NewReplacer(p.fault...).Replace(rewritten), p.variables())
		t.Run(p.name, func(t *testing.T) { p.check(t, original, read(t, before), read(t, after)) })
		if *record {
			if err := os.WriteFile(p.path(), fmt.Appendf(nil, "[%s,\n%s]\n", before, after), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}
