package migrate

import (
	"bytes"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

func TestCheckMoves(t *testing.T) {
	p, err := plan.Read(bytes.NewReader(plantest.Plan{
		Old:      plantest.Instances{`t.u["a"]`: {}, `t.u[1]`: {}, `t.u["typo"]`: {}},
		New:      plantest.Instances{`t.u["a"]`: {}, `t.u["b"]`: {}},
		Previous: map[string]string{`t.u["a"]`: "t.u[0]", `t.u["typo"]`: "t.u[2]"},
	}.JSON()))
	if err != nil {
		t.Fatal(err)
	}
	u := address.Address{{Type: "t", Name: "u"}}
	move := func(index int, name string) address.Move {
		return address.Move{From: u.WithKey(address.Index(index)), To: u.WithKey(address.Name(name))}
	}
	if err := checkMoves(p, []address.Move{move(0, "a")}); err != nil {
		t.Error(err)
	}
	for phrase, m := range map[string]address.Move{
		"did not move":           move(1, "b"),
		"did not arrive":         move(2, "typo"),
		"would not be forgotten": address.Forgetting(move(2, "").From),
	} {
		if err := checkMoves(p, []address.Move{m}); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}
