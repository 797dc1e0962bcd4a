package plan

import "testing"

func TestAValueThatOnlyOnePlanKnowsIsADifference(t *testing.T) {
	known := change{After: map[string]any{}}.planned(nil)
	unknown := change{After: map[string]any{}, AfterUnknown: map[string]any{"name": true}}.planned(nil)
	for _, pair := range [][2]Planned{{known, unknown}, {unknown, known}} {
		if at, differs := pair[0].DifferenceFrom(pair[1]); !differs || at.Path != "name" {
			t.Errorf("%v from %v: got %v, %t", pair[0].Unknown, pair[1].Unknown, at, differs)
		}
	}
	if at, differs := unknown.DifferenceFrom(unknown); differs {
		t.Errorf("two unknown values differ at %v", at)
	}
}
