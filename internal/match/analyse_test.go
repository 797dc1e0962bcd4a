package match

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
	"github.com/keyedtf/terraform-provider-keyed/internal/seeded"
)

func TestMain(m *testing.M) {
	seeded.Properties(3000)
	acctest.Main(m)
}

// instances reads "u[0] name=ann size=1; u['bob'] name=bob". Resources have the
// type t, and the value @u[0] is that instance's ID.
func instances(text string) plantest.Instances {
	all := plantest.Instances{}
	for entry := range strings.SplitSeq(text, ";") {
		if fields := strings.Fields(entry); len(fields) > 0 {
			values := plantest.Values{}
			for _, field := range fields[1:] {
				name, value, _ := strings.Cut(field, "=")
				if owner, isID := strings.CutPrefix(value, "@"); isID {
					value = plantest.ID(long(owner))
				}
				values[name] = value
			}
			all[long(fields[0])] = values
		}
	}
	return all
}

// long turns "module.m[0]/u['a']" into an address, and short turns it back.
func long(short string) string {
	short = strings.ReplaceAll(short, "'", `"`)
	if strings.HasPrefix(short, "module.") {
		return strings.Replace(short, "]/", "].t.", 1)
	}
	return "t." + short
}

func short(a address.Address) string {
	return strings.TrimPrefix(strings.NewReplacer(`"`, "'", "].t.", "]/", "terraform_data.", "").Replace(a.String()), "t.")
}

func analyse(source []byte, options Options) (Report, error) {
	read, err := plan.Read(bytes.NewReader(source))
	if err != nil {
		return nil, err
	}
	return Analyse(read, options)
}

func summarise(report Report) string {
	var lines []string
	for _, o := range report {
		for _, m := range o.Moves {
			lines = append(lines, fmt.Sprintf("%s>%s %s", short(m.From), short(m.To), m.Evidence.Kind))
		}
		for _, m := range o.Probable {
			lines = append(lines, fmt.Sprintf("%s>%s probable", short(m.From), short(m.To)))
		}
		for _, s := range o.Shifts {
			lines = append(lines, fmt.Sprintf("%s>%s shift", short(s.From), short(s.To)))
		}
		for _, r := range o.Replaced {
			lines = append(lines, fmt.Sprintf("%s replaced by %s", short(r.To), strings.Join(r.Attributes, ",")))
		}
		for _, h := range o.Hazards {
			lines = append(lines, short(h.Address)+" "+string(h.Kind))
		}
		for i, fates := range [][]Fate{o.Gone, o.Unresolved, o.Renumbered, o.Protected, o.LostMemory} {
			for _, f := range fates {
				lines = append(lines, short(f.Address)+" "+[]string{"gone", "unresolved", "renumbered", "protected", "lost"}[i])
			}
		}
	}
	return strings.Join(lines, "; ")
}

var twoUsers = plantest.Plan{Old: instances("u[0] name=a; u[1] name=b"), New: instances("u['a'] name=a; u['b'] name=b")}

func TestBadOldKeys(t *testing.T) {
	for flag, phrase := range map[string]string{
		`["a"]`:                "does not start with the address",
		`t.u[0]=["a"]`:         "does not start with the address",
		`t.u=[a,b]`:            "is not a JSON list",
		`t.u=["a",true]`:       "is not a JSON list",
		`t.u=[<key or null>]`:  "still has a blank",
		`t.u=["a","a"]`:        `two instances the key "a"`,
		`t.uu=["a","b"]`:       `not in the plan. Did you mean "t.u"?`,
		`t.u=["a"]`:            "has no entry for t.u[1]",
		`t.u=["b","a"]`:        `disagrees with the plan, in which t.u[0] is t.u["a"]`,
		`t.u=["a","misspelt"]`: `disagrees with the plan, in which t.u[1] is t.u["b"]`,
	} {
		given, err := ParseOldKeys(flag)
		if err == nil {
			_, err = analyse(twoUsers.JSON(), Options{OldKeys: []OldKeys{given}})
		}
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got %v, want %q", flag, err, phrase)
		}
	}
}

// A block with destroy = false has its re-keyed instances forgotten, where a
// removed block forgets one on purpose.
func TestOnlyManagedObjectsThatAreStillWantedCount(t *testing.T) {
	source := strings.NewReplacer(
		`"actions":["delete"]`, `"actions":["forget"]`,
		`"resource_changes":[`,
		`"resource_changes":[{"mode":"ephemeral","type":"t","name":"token","change":{"actions":["open"]}},`,
	).Replace(string(plantest.Plan{
		Old: instances("u[0] name=a; u[1] name=b; removed name=a"), New: instances("u['a'] name=a"),
	}.JSON()))
	report, err := analyse([]byte(source), Options{})
	if got := summarise(report); err != nil || got != "u[0]>u['a'] key; u[1] gone" || !report[0].Gone[0].Forgotten {
		t.Errorf("got %s, %v", got, err)
	}
}

func move(t *testing.T, from, to string) address.Move {
	t.Helper()
	source, fromErr := address.Parse(long(from))
	destination, toErr := address.Parse(long(to))
	if fromErr != nil || toErr != nil {
		t.Fatal(fromErr, toErr)
	}
	return address.Move{From: source, To: destination}
}

func TestExistingBlocksAreRespected(t *testing.T) {
	existing := []address.Move{move(t, "u[0]", "u['a']"), move(t, "u[7]", "u['b']")}
	report, err := analyse(twoUsers.JSON(), Options{Existing: existing})
	if got := summarise(report); err != nil || got != "u[0]>u['a'] key; u[1] unresolved" {
		t.Errorf("got %s, %v", got, err)
	}
}

// A null in the template would destroy an object that the user had not looked at.
func TestTheOldKeysTemplateCannotBePastedAsItIs(t *testing.T) {
	for _, e := range examples {
		report, _ := analyse(plantest.Plan{Old: instances(e.old), New: instances(e.new), Over: e.over}.JSON(), Options{})
		for _, o := range report {
			for _, remedy := range o.Remedies {
				template, isTemplate := strings.CutPrefix(remedy.Flag, "--old-keys ")
				if _, err := ParseOldKeys(strings.Trim(template, "'")); isTemplate &&
					(err == nil || strings.Contains(strings.ReplaceAll(template, blank, ""), "null")) {
					t.Errorf("%s: %v", template, err)
				}
			}
		}
	}
}
