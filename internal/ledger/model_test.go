package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keyedtf/terraform-provider-keyed/internal/seeded"
)

func TestMain(m *testing.M) {
	seeded.Properties(500)
	m.Run()
}

const editsPerHistory = 40

// An edit is one change to a list of keys, as a person would make it.
type edit struct {
	keys    []string
	renames Renames
	// newKeys maps each surviving key to its name afterwards.
	newKeys map[string]string
}

// drawEdit removes, adds, renames and reorders keys. Added keys come from a
// small pool, so that they return; renamed entries stay in place for ever.
func drawEdit(t *rapid.T, applied edit) edit {
	e := edit{newKeys: map[string]string{}, renames: Renames{Now: map[string]string{}, Applied: applied.renames.Now}}
	maps.Copy(e.renames.Now, applied.renames.Now)
	for _, key := range applied.keys {
		switch rapid.IntRange(0, 11).Draw(t, "fate") {
		case 10, 11:
		case 9:
			newKey := fmt.Sprintf("%s>%d", key, rapid.Uint32().Draw(t, "suffix"))
			if _, again := e.renames.Now[key]; again {
				newKey = key
			} else {
				e.renames.Now[key] = newKey
			}
			e.keys, e.newKeys[key] = append(e.keys, newKey), newKey
		default:
			e.keys, e.newKeys[key] = append(e.keys, key), key
		}
	}
	for _, key := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-l]`), 0, 3, rapid.ID).Draw(t, "added") {
		if !slices.Contains(applied.keys, key) {
			e.keys = append(e.keys, key)
		}
	}
	e.keys = rapid.Permutation(e.keys).Draw(t, "order")
	return e
}

// settled is the same configuration after it has been applied.
func (e edit) settled(t *rapid.T) ([]string, Renames) {
	return rapid.Permutation(e.keys).Draw(t, "reordered"), Renames{Now: e.renames.Now, Applied: e.renames.Now}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if len(phrases) == 0 && err != nil {
		t.Errorf("unexpected error: %v", err)
	}
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

// maybes reads "a ? b" as three values, of which the second is unknown.
func maybes(list string) []Maybe {
	var values []Maybe
	for field := range strings.FieldsSeq(list) {
		if values = append(values, Known(field)); field == "?" {
			values[len(values)-1] = Maybe{}
		}
	}
	return values
}

// written is the inverse of maybes, for a result: "a=x b=?".
func written(result map[string]Maybe) string {
	var entries []string
	for _, key := range sortedKeys(result) {
		if result[key].Known {
			entries = append(entries, key+"="+result[key].Text)
		} else {
			entries = append(entries, key+"=?")
		}
	}
	return strings.Join(entries, " ")
}

func texts(result map[string]Maybe) map[string]string {
	known := map[string]string{}
	for key, value := range result {
		known[key] = value.Text
	}
	return known
}

// hidden makes some of the values unknown.
func hidden(t *rapid.T, values []Maybe) []Maybe {
	values = slices.Clone(values)
	for i := range values {
		if rapid.IntRange(0, 3).Draw(t, "hide") == 3 {
			values[i] = Maybe{}
		}
	}
	return values
}

// mustAgree fails unless the plan made while applying fits the first one, as
// the CLI demands.
func mustAgree(t *rapid.T, first, final map[string]Maybe) {
	if !slices.Equal(sortedKeys(first), sortedKeys(final)) {
		t.Fatalf("planned %s, applied %s", written(first), written(final))
	}
	for key, value := range first {
		if value.Known && value != final[key] {
			t.Fatalf("planned %s, applied %s", written(first), written(final))
		}
	}
}
