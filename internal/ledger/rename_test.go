package ledger

import (
	"maps"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

func pairs(list string) map[string]string {
	all := map[string]string{}
	for pair := range strings.FieldsSeq(list) {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

func TestSuccessors(t *testing.T) {
	for name, c := range map[string]struct {
		held, wanted, renamed string
		want, refusal         string
	}{
		"a rename":               {"a", "b", "a=b", "a=b", ""},
		"a chain":                {"a", "c", "a=b b=c", "a=c", ""},
		"a fresh workspace":      {"", "b", "a=b", "", ""},
		"ahead of the edit":      {"a", "a", "a=b", "a=a", ""},
		"back again":             {"b", "a", "a=b b=a", "b=a", ""},
		"a misspelt new key":     {"a", "b", "a=bb", "", "that is not in keys"},
		"a misspelt old key":     {"web", "site", "wep=site", "", `Did you mean "web"?`},
		"another caller's key":   {"db", "site", "web=site", "", ""},
		"the old key stays":      {"a", "a b", "a=b", "a=a", "both are in keys"},
		"onto a key with an own": {"a b", "b", "a=b", "b=b", "has an entry of its own"},
		"through a held key":     {"a b", "c", "a=b b=c", "b=c", "has an entry of its own"},
		"a swap":                 {"a b", "a b", "a=b b=a", "a=a b=b", "both are in keys"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, applied := range []string{"", c.renamed} {
				var problems message.Problems
				renames := Renames{Now: pairs(c.renamed), Applied: pairs(applied)}
				if got := successors(setOf(strings.Fields(c.held)), setOf(strings.Fields(c.wanted)),
					renames, &problems); !maps.Equal(got, pairs(c.want)) {
					t.Errorf("got %v, want %s", got, c.want)
				}
				if c.refusal != "" && applied == "" {
					wantError(t, problems.Err(), c.refusal)
				} else {
					wantError(t, problems.Err())
				}
			}
		})
	}
}

func TestTwoKeysCannotBecomeOne(t *testing.T) {
	var problems message.Problems
	successors(setOf([]string{"a", "b"}), setOf([]string{"c"}), Renames{Now: pairs("a=c b=c")}, &problems)
	wantError(t, problems.Err(), `carries "b" to "c", but it also carries "a" there`)
}
