package migrate

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate/plantest"
	"github.com/keyedtf/terraform-provider-keyed/internal/seeded"
)

func TestMain(m *testing.M) {
	seeded.Properties(3000)
	m.Run()
}

// instances reads "u[0] name=ann size=1; u['bob'] name=bob". Resources have the
// type t.
func instances(text string) plantest.Instances {
	all := plantest.Instances{}
	for entry := range strings.SplitSeq(text, ";") {
		if fields := strings.Fields(entry); len(fields) > 0 {
			values := plantest.Values{}
			for _, field := range fields[1:] {
				name, value, _ := strings.Cut(field, "=")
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
	return strings.TrimPrefix(strings.NewReplacer(`"`, "'", "].t.", "]/").Replace(a.String()), "t.")
}

func analyse(plan plantest.Plan, options Options) (Report, error) {
	read, err := Read(bytes.NewReader(plan.JSON()))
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
		for _, f := range o.Gone {
			lines = append(lines, short(f.Address)+" gone")
		}
		for _, f := range o.Unresolved {
			lines = append(lines, short(f.Address)+" unresolved")
		}
	}
	return strings.Join(lines, "; ")
}

var oneList = map[string]string{"t.u": "var.users", "t.p": "var.users"}

var analyses = map[string]struct {
	old, new string
	over     map[string]string
	previous map[string]string
	oldKeys  string
	trust    bool
	want     string
}{
	"a key inside a longer value": {
		old: "u[0] name=stalice; u[1] name=st-bob", new: "u['alice'] name=stalice; u['bob'] name=st-bob",
		want: "u[0]>u['alice'] key; u[1]>u['bob'] key",
	},
	"a key in parts": {
		old: "u[0] role=a m=x; u[1] role=a m=y; u[2] role=b m=x", new: "u['a/y'] role=a m=y; u['b/x'] role=b m=x; u['b/y'] role=b m=y",
		want: "u[1]>u['a/y'] key; u[2]>u['b/x'] key; u[0] gone",
	},
	"another key format": {
		old: "u['a-x'] role=a m=x; u['a/b-Kim'] role=a/b m=Kim", new: "u['a/x'] role=a m=x; u['a%2fb/kim'] role=a/b m=Kim",
		want: "u['a-x']>u['a/x'] key; u['a/b-Kim']>u['a%2fb/kim'] key",
	},
	"a tag that showed the position now shows the key": {
		old: "u[0] name=ann tag=vm-0; u[1] name=ben tag=vm-1", new: "u['ann'] name=ann tag=vm-ann; u['ben'] name=ben tag=vm-ben",
		want: "u[0]>u['ann'] key; u[1]>u['ben'] key",
	},
	"a role that is called like a new user": {
		old: "u[0] name=bob role=admin", new: "u['admin'] name=admin role=admin",
		want: "u[0] unresolved",
	},
	"a name that holds a new user's name": {
		old: "u[0] name=ann-lee boss=lee", new: "u['lee'] name=lee boss=lee",
		want: "u[0] unresolved",
	},
	"a name that is also the position": {
		old: "u[0] name=1 boss=lee", new: "u['lee'] name=lee boss=lee",
		want: "u[0] unresolved",
	},
	"an edited address beside the same name": {
		old: "u[0] name=ann mail=ann@a", new: "u['ann'] name=ann mail=ann@b",
		want: "u[0]>u['ann'] key",
	},
	"two old instances with one name": {
		old: "u[0] name=ann; u[1] name=ben; u[2] name=ben", new: "u['ann'] name=ann; u['ben'] name=ben",
		want: "u[0]>u['ann'] key; u[1] unresolved; u[2] unresolved",
	},
	"the one attribute with the key was edited": {
		old: "u[0] mail=ann@a; u[1] mail=ben@a", new: "u['ann'] mail=ann@a; u['ben'] mail=ben@b",
		want: "u[0]>u['ann'] key; u[1] unresolved",
	},
	"the key was edited, but not the name": {
		old: "u[0] uid=k1 name=ann; u[1] uid=k2 name=ben", new: "u['k1'] uid=k1 name=ann; u['k3'] uid=k3 name=ben",
		want: "u[0]>u['k1'] key; u[1] unresolved",
	},
	"positions are no evidence": {
		old: "u[0] name=ann n=0; u[1] name=ben n=1", new: "u['0'] name=ben n=0",
		want: "u[0] unresolved; u[1] unresolved",
	},
	"equal attributes": {
		old: "u[0] size=1; u[1] size=2", new: "u['a'] size=2; u['b'] size=1",
		want: "u[0]>u['b'] probable; u[1]>u['a'] probable",
	},
	"equal attributes, trusted": {
		old: "u[0] size=1; u[1] size=2; p[0]; p[1]", new: "u['a'] size=2; u['b'] size=1; p['a']; p['b']", over: oneList, trust: true,
		want: "p[0]>p['b'] sibling; p[1]>p['a'] sibling; u[0]>u['b'] attributes; u[1]>u['a'] attributes",
	},
	"identical instances, even trusted": {
		old: "p[0] n=9; p[1] n=9", new: "p['a'] n=9; p['b'] n=9", trust: true,
		want: "p[0] unresolved; p[1] unresolved",
	},
	"a collection over another list is no sibling": {
		old: "u[0] name=a; u[1] name=b; p[0]; p[1]", new: "u['a'] name=a; u['b'] name=b; p['a']; p['b']",
		over: map[string]string{"t.u": "var.users", "t.p": "var.others"},
		want: "p[0] unresolved; p[1] unresolved; u[0]>u['a'] key; u[1]>u['b'] key",
	},
	"nor is one that had another length": {
		old: "u[0] name=a; u[1] name=b; p[0]", new: "u['a'] name=a; u['b'] name=b; p['a']; p['b']", over: oneList,
		want: "p[0] unresolved; u[0]>u['a'] key; u[1]>u['b'] key",
	},
	"a sibling whose list was in another order": {
		old: "u[0] name=a; u[1] name=b; p[0] n=2; p[1] n=1", new: "u['a'] name=a; u['b'] name=b; p['a'] n=1; p['b'] n=2", over: oneList,
		want: "p[0] unresolved; p[1] unresolved; u[0]>u['a'] key; u[1]>u['b'] key",
	},
	"a sibling that a block has moved already": {
		old: "u['a'] name=a; u[0] name=b; p[0]; p[1]", new: "u['a'] name=a; u['e'] name=e; p['a']; p['e']", over: oneList,
		previous: map[string]string{`t.u["a"]`: "t.u[1]"},
		want:     "p[1]>p['a'] sibling; p[0] gone; u[0] gone",
	},
	"the user's word": {
		old: "p[0]; p[1]; p[2]", new: "p['a']; p['22']; p['new']", oldKeys: `t.p=["a",null,22]`,
		want: "p[0]>p['a'] old-keys; p[2]>p['22'] old-keys; p[1] gone",
	},
	"the user's word on names": {
		old: "p['a=b']; p['c']", new: "p['x']; p['y']", oldKeys: `t.p={"a=b":"y","c":"x"}`,
		want: "p['a=b']>p['y'] old-keys; p['c']>p['x'] old-keys",
	},
	"an ordinary edit under for_each": {
		old: "p['ann'] n=9; p['bob'] n=9", new: "p['ann'] n=9; p['erin'] n=9",
		want: "p['bob'] gone",
	},
	"a key that only changes case": {
		old: "p['ann'] n=9; p['Bob'] n=9", new: "p['ann'] n=9; p['bob'] n=9",
		want: "p['Bob'] unresolved",
	},
	"a lone instance": {
		old: "u name=a", new: "u['a'] name=a; u['b'] name=b",
		want: "u>u['a'] key",
	},
	"a renamed block": {
		old: "u[0] name=a; u[1] name=b n=1; x name=z", new: "v['a'] name=a; v['b'] name=b n=2",
		want: "u[0]>v['a'] probable; u[1] unresolved; x gone",
	},
	"a block that went into a module": {
		old: "u name=a", new: "module.m['k']/u name=a",
		want: "u>module.m['k']/u probable",
	},
	"new keys that were positions before": {
		old: "u['0'] port=1; u['1'] port=22; u['2'] port=80", new: "u['1'] port=1; u['22'] port=22; u['80'] port=80",
		want: "u['2']>u['80'] key; u['0']>u['1'] shift; u['1']>u['22'] shift",
	},
	"a shift beside values that follow the position": {
		old: "u[0] who=a net=10.0.0.0 prio=100; u[1] who=b net=10.0.1.0 prio=110; p[0]; p[1]", new: "u[0] who=b net=10.0.0.0 prio=100; p[0]", over: oneList,
		want: "p[1]>p[0] shift; u[1]>u[0] shift",
	},
	"a shift of pairs": {
		old: "u[0] r=a m=x; u[1] r=a m=y; u[2] r=b m=x; u[3] r=b m=y", new: "u[0] r=a m=y; u[1] r=b m=x; u[2] r=b m=y",
		want: "u[1]>u[0] shift; u[2]>u[1] shift; u[3]>u[2] shift",
	},
	"an insertion at the front": {
		old: "u[0] name=b size=1", new: "u[0] name=a size=1; u[1] name=b size=2",
		want: "u[0]>u[1] shift",
	},
	"modules that shift": {
		old: "module.m[0]/u name=a; module.m[1]/u name=b", new: "module.m[0]/u name=b",
		want: "module.m[1]>module.m[0] shift",
	},
	"two users swap teams":         {old: "u[0] who=a team=x; u[1] who=b team=y", new: "u[0] who=a team=y; u[1] who=b team=x"},
	"two keys swap sizes":          {old: "u['a'] size=s; u['b'] size=l", new: "u['a'] size=l; u['b'] size=s"},
	"one user is renamed in place": {old: "u[0] name=a; u[1] name=b", new: "u[0] name=a; u[1] name=c"},
	"the last user goes, and another gets the team": {
		old: "u[0] name=a team=x; u[1] name=b team=y", new: "u[0] name=a team=y",
		want: "u[1] gone",
	},
}

func TestAnalyse(t *testing.T) {
	for name, c := range analyses {
		t.Run(name, func(t *testing.T) {
			options := Options{TrustAttributes: c.trust}
			if c.oldKeys != "" {
				given, err := ParseOldKeys(c.oldKeys)
				if err != nil {
					t.Fatal(err)
				}
				options.OldKeys = []OldKeys{given}
			}
			report, err := analyse(plantest.Plan{Old: instances(c.old), New: instances(c.new), Over: c.over, Previous: c.previous}, options)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, summarise(report)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

var twoUsers = plantest.Plan{Old: instances("u[0] name=a; u[1] name=b"), New: instances("u['a'] name=a; u['b'] name=b")}

func TestBadOldKeys(t *testing.T) {
	for flag, phrase := range map[string]string{
		`["a"]`:                "does not start with the address",
		`t.u[0]=["a"]`:         "does not start with the address",
		`t.u=[a,b]`:            "is not a JSON list",
		`t.u=["a",true]`:       "is not a JSON list",
		`t.u=[<key or null>]`:  "is not a JSON list",
		`t.u=["a","a"]`:        `two instances the key "a"`,
		`t.uu=["a","b"]`:       `not in the plan. Did you mean "t.u"?`,
		`t.u=["a"]`:            "has no entry for t.u[1]",
		`t.u=["b","a"]`:        `disagrees with the plan, in which t.u[0] is t.u["a"]`,
		`t.u=["a","misspelt"]`: `disagrees with the plan, in which t.u[1] is t.u["b"]`,
	} {
		given, err := ParseOldKeys(flag)
		if err == nil {
			_, err = analyse(twoUsers, Options{OldKeys: []OldKeys{given}})
		}
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got %v, want %q", flag, err, phrase)
		}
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
	report, err := analyse(twoUsers, Options{Existing: existing})
	if got := summarise(report); err != nil || got != "u[0]>u['a'] key; u[1] unresolved" || len(report.Unwritten(existing, false)) > 0 {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestProve(t *testing.T) {
	plan, err := Read(bytes.NewReader(plantest.Plan{
		Old: instances("u['a'] name=a; u[1] name=b; u['typo'] name=c"), New: twoUsers.New,
		Previous: map[string]string{`t.u["a"]`: "t.u[0]", `t.u["typo"]`: "t.u[2]"},
	}.JSON()))
	if err != nil {
		t.Fatal(err)
	}
	if err := plan.Prove([]address.Move{move(t, "u[0]", "u['a']")}); err != nil {
		t.Error(err)
	}
	for phrase, m := range map[string]address.Move{
		"did not move":           move(t, "u[1]", "u['b']"),
		"did not arrive":         move(t, "u[2]", "u['typo']"),
		"would not be forgotten": address.Forgetting(move(t, "u[2]", "u[2]").From),
	} {
		if err := plan.Prove([]address.Move{m}); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}
