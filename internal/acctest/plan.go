package acctest

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// A Plan is a saved plan.
type Plan struct {
	JSON *tfjson.Plan
	Text string
	w    *Workspace
}

// Does asserts the plan's action for every instance: those not named are kept.
func (p Plan) Does(want testbed.Actions) Plan {
	p.w.t.Helper()
	got := testbed.ActionsOf(p.JSON)
	maps.DeleteFunc(got, func(address string, action testbed.Action) bool {
		return action == testbed.Keep && want[address] == ""
	})
	if diff := cmp.Diff(want, got); diff != "" {
		p.w.t.Fatalf("actions (-want +got):\n%s\n%s", diff, p.Text)
	}
	return p
}

// DoesNothing asserts that every instance is kept.
func (p Plan) DoesNothing() Plan {
	p.w.t.Helper()
	return p.Does(testbed.Actions{})
}

// Gives asserts the planned value of an output, as decoded from JSON.
func (p Plan) Gives(output string, want any) Plan {
	p.w.t.Helper()
	if diff := cmp.Diff(want, p.JSON.OutputChanges[output].After); diff != "" {
		p.w.t.Fatalf("output %s (-want +got):\n%s", output, diff)
	}
	return p
}

// Apply applies the saved plan.
func (p Plan) Apply() {
	p.w.t.Helper()
	p.w.Must("apply", testbed.PlanFile)
}

// Says asserts that text holds each phrase, however the CLI wrapped its lines.
func Says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(unwrapped(text), unwrapped(phrase)) {
			t.Errorf("missing %q in:\n%s", phrase, text)
		}
	}
}

// NeverSays asserts that text holds none of the phrases.
func NeverSays(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(unwrapped(text), unwrapped(phrase)) {
			t.Errorf("found %q in:\n%s", phrase, text)
		}
	}
}

func unwrapped(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' }), " ")
}

// Trimmed returns a plan's JSON, less the parts that only repeat its changes.
func Trimmed(t *testing.T, plan string) []byte {
	t.Helper()
	var parts map[string]json.RawMessage
	err := json.Unmarshal([]byte(plan), &parts)
	for _, name := range []string{"prior_state", "planned_values", "relevant_attributes", "timestamp"} {
		delete(parts, name)
	}
	trimmed, _ := json.Marshal(parts) // It came from JSON.
	if err != nil {
		t.Fatal(err)
	}
	return trimmed
}
