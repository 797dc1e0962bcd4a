package match

import (
	"slices"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

var oneList = map[string]string{"t.u": "var.users", "t.p": "var.users"}

// An example is a change, written out by hand, and the verdicts on it.
type example struct {
	old, new string
	refs     map[string][]string
	forces   string
	over     map[string]string
	previous map[string]string
	oldKeys  string
	rename   string
	trust    bool
	want     string
}

func (e example) verdicts(without string) string {
	options := Options{TrustAttributes: e.trust, without: without, Renames: strings.Fields(e.rename)}
	if e.oldKeys != "" {
		given, err := ParseOldKeys(e.oldKeys)
		if err != nil {
			return err.Error()
		}
		options.OldKeys = []OldKeys{given}
	}
	report, err := analyse(plantest.Plan{
		Old: instances(e.old), New: instances(e.new), Over: e.over,
		Previous: e.previous, References: e.refs, Forces: strings.Fields(e.forces),
	}.JSON(), options)
	if err != nil {
		return "refused"
	}
	return summarise(report)
}

var examples = map[string]example{
	"a rename that the user states": {
		old: "u['ann'] x=1; u['a=b'] x=2", new: "u['ann'] x=1; u['c=d'] x=3",
		rename: "a=b=c=d", want: "u['a=b']>u['c=d'] rename",
	},
	"a rename that fits nothing": {old: "u['ann'] x=1", new: "u['ben'] x=1", rename: "ann=bob", want: "refused"},
	"numbers that are the items, under names that stay": {
		old:  "u[0] name=web-1 tag=1; u[1] name=web-2 tag=2; u[2] name=web-3 tag=3",
		new:  "u[0] name=web-1 tag=1; u[1] name=web-2 tag=3; u[2] name=web-3 tag=4",
		want: "u[2]>u[1] shift",
	},
	"items change places in a list that is no longer than its zones": {
		old: "u[0] zone=a tag=ann; u[1] zone=b tag=bob", new: "u[0] zone=a tag=bob; u[1] zone=b tag=ann",
		want: "u[0]>u[1] shift; u[1]>u[0] shift",
	},
	"one tier takes the ranges of the next": {
		old: "u[0] cidr=10.0.0.0/24; u[1] cidr=10.0.1.0/24; p[0] cidr=10.0.2.0/24; p[1] cidr=10.0.3.0/24",
		new: "u[0] cidr=10.0.0.0/24; u[1] cidr=10.0.1.0/24; u[2] cidr=10.0.2.0/24; u[3] cidr=10.0.3.0/24; " +
			"p[0] cidr=10.0.4.0/24; p[1] cidr=10.0.5.0/24",
		want: "p[0] renumbered; p[1] renumbered",
	},
	"one tier takes a part of the ranges of the next": {
		old: "u[0] cidr=10.0.0.0/18; u[1] cidr=10.0.64.0/18; p[0] cidr=10.0.128.0/18; p[1] cidr=10.0.192.0/18",
		new: "u[0] cidr=10.0.0.0/19; u[1] cidr=10.0.32.0/19; u[2] cidr=10.0.64.0/19; u[3] cidr=10.0.96.0/19; " +
			"p[0] cidr=10.0.128.0/19; p[1] cidr=10.0.160.0/19",
		want: "p[0] renumbered; u[0] renumbered; u[1] renumbered",
	},
	"a tier takes the numbers that another gives up": {
		old:  "u[0] n=100; u[1] n=101; u[2] n=102; u[3] n=103; p[0] n=104; p[1] n=105",
		new:  "u[0] n=100; u[1] n=101; p[0] n=102; p[1] n=103",
		want: "p[0] renumbered; p[1] renumbered; u[2] gone; u[3] gone",
	},
	"both tiers go to another network": {
		old: "u[0] cidr=10.0.0.0/24; u[1] cidr=10.0.1.0/24; p[0] cidr=10.0.2.0/24; p[1] cidr=10.0.3.0/24",
		new: "u[0] cidr=10.1.0.0/24; u[1] cidr=10.1.1.0/24; p[0] cidr=10.1.2.0/24; p[1] cidr=10.1.3.0/24",
	},
	"a node leaves a fleet, and the zones are dealt again": {
		old:  "u[0] name=node-0 zone=a; u[1] name=node-1 zone=b; u[2] name=node-2 zone=c; u[3] name=node-3 zone=a",
		new:  "u['n1'] name=node-1 zone=a; u['n2'] name=node-2 zone=b; u['n3'] name=node-3 zone=c",
		want: "u[0] unresolved; u[1] unresolved; u[2] unresolved; u[3] unresolved",
	},
	"a key inside a longer value": {
		old: "u[0] name=stalice; u[1] name=st-bob", new: "u['alice'] name=stalice; u['bob'] name=st-bob",
		want: "u[0]>u['alice'] key; u[1]>u['bob'] key",
	},
	"a key in parts": {
		old:  "u[0] role=a m=x; u[1] role=a m=y; u[2] role=b m=x",
		new:  "u['a/y'] role=a m=y; u['b/x'] role=b m=x; u['b/y'] role=b m=y",
		want: "u[1]>u['a/y'] key; u[2]>u['b/x'] key; u[0] gone",
	},
	"another key format": {
		old: "u['a-x'] role=a m=x; u['a/b-Kim'] role=a/b m=Kim", new: "u['a/x'] role=a m=x; u['a%2fb/kim'] role=a/b m=Kim",
		want: "u['a-x']>u['a/x'] key; u['a/b-Kim']>u['a%2fb/kim'] key",
	},
	"a tag that showed the position now shows the key": {
		old:  "u[0] name=ann tag=vm-0; u[1] name=ben tag=vm-1",
		new:  "u['ann'] name=ann tag=vm-ann; u['ben'] name=ben tag=vm-ben",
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
		want: "u[0]>u['k1'] key; u[1]>u['k3'] probable",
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
		old: "u[0] size=1; u[1] size=2; p[0]; p[1]",
		new: "u['a'] size=2; u['b'] size=1; p['a']; p['b']", over: oneList, trust: true,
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
		old: "u[0] name=a; u[1] name=b; p[0] n=2; p[1] n=1",
		new: "u['a'] name=a; u['b'] name=b; p['a'] n=1; p['b'] n=2", over: oneList,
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
		want: "u[0]>v['a'] key; u[1]>v['b'] key; x gone",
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
		old: "u[0] who=a net=10.0.0.0 prio=100; u[1] who=b net=10.0.1.0 prio=110; p[0]; p[1]",
		new: "u[0] who=b net=10.0.0.0 prio=100; p[0]", over: oneList,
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
	"labels with a gap": {
		old: "u[0] label=n-1 who=a; u[1] label=n-2 who=b; u[2] label=n-3 who=d; u[3] label=n-4 who=e; p[0] label=n-1; " +
			"p[1] label=n-2; p[2] label=n-3; p[3] label=n-4",
		new: "u['1'] label=n-1 who=a; u['2'] label=n-2 who=b; u['4'] label=n-4 who=d; u['5'] label=n-5 who=e; " +
			"p['1'] label=n-1; p['2'] label=n-2; p['4'] label=n-4; p['5'] label=n-5",
		over: oneList,
		want: "p[0]>p['1'] sibling; p[1]>p['2'] sibling; p[2] unresolved; p[3] unresolved; u[0]>u['1'] key; " +
			"u[1]>u['2'] key; u[2]>u['4'] probable; u[3]>u['5'] probable",
	},
	"labels in another order, which only a sibling shows": {
		old: "u[0] who=b; u[1] who=a; p[0] label=n-1; p[1] label=n-2",
		new: "u['1'] who=a; u['2'] who=b; p['1'] label=n-1; p['2'] label=n-2", over: oneList,
		want: "p[0] unresolved; p[1] unresolved; u[0]>u['2'] probable; u[1]>u['1'] probable",
	},
	"a fixed count gets its names as keys": {
		old: "u[0] name=web-1; u[1] name=web-2; u[2] name=web-3", new: "u['web-1'] name=web-1; u['web-3'] name=web-3",
		want: "u[0]>u['web-1'] key; u[2]>u['web-3'] key; u[1] gone",
	},
	"a number that is the key by chance": {
		old: "u[0] n=7 who=a; u[1] n=3 who=b", new: "u['3'] n=3 who=a; u['7'] n=7 who=b",
		want: "u[0] unresolved; u[1] unresolved",
	},
	"one key has a word that no attribute shows": {
		old:  "u[0] p=tcp n=22; u[1] p=udp n=53; u[2] p=tcp n=80; u[3] p=gre n=9",
		new:  "u['tcp/22'] p=tcp n=22; u['udp/53'] p=udp n=53; u['tcp/80'] p=tcp n=80; u['gre/vpn'] p=gre n=9",
		want: "u[0]>u['tcp/22'] key; u[1]>u['udp/53'] key; u[2]>u['tcp/80'] key; u[3]>u['gre/vpn'] key",
	},
	"attached to the same thing": {
		old:  "n['a'] name=a; n['b'] name=b; u[0] net=@n['b']; u[1] net=@n['a']",
		new:  "n['a'] name=a; n['b'] name=b; u['x'] net=@n['a']; u['y'] net=@n['b']",
		want: "u[0]>u['y'] id; u[1]>u['x'] id",
	},
	"attached to the same thing, and to something unknown": {
		old: "n['a'] name=a; u[0] net=@n['a'] who=z", new: "n['a'] name=a; u['x'] net=@n['a'] who=?",
		want: "u[0]>u['x'] probable",
	},
	"a generated name follows its user, and an attachment goes with it": {
		old:  "u[0] owner=a name=@g[0]; u[1] owner=b name=@g[1]; g[0]; g[1]; k[0] to=@u[1]",
		new:  "u['a'] owner=a name=?; u['e'] owner=e name=?; g['a']; g['e']; k['e'] to=?",
		refs: map[string][]string{"t.u.name": {"t.g", "each.key"}, "t.k.to": {"t.u", "each.key"}},
		want: "g[0]>g['a'] reference; g[1] unresolved; k[0] gone; u[0]>u['a'] key; u[1] gone",
	},
	"a reference by some other key": {
		old:  "u[0] name=a; u[1] name=b; k[0] to=@u[1]; k[1] to=@u[0]",
		new:  "u['a'] name=a; u['b'] name=b; k['a'] to=?; k['b'] to=?",
		refs: map[string][]string{"t.k.to": {"t.u", "local.peers", "each.key"}},
		want: "k[0] unresolved; k[1] unresolved; u[0]>u['a'] key; u[1]>u['b'] key",
	},
	"a ring, with no source at hand": {
		old: "u[0] from=a to=b; u[1] from=b to=c; u[2] from=c to=a; p[0]; p[1]; p[2]",
		new: "u['a'] from=a to=b; u['b'] from=b to=c; u['c'] from=c to=a; p['a']; p['b']; p['c']", over: oneList,
		want: "p[0] unresolved; p[1] unresolved; p[2] unresolved; u[0]>u['a'] key; u[1]>u['b'] key; u[2]>u['c'] key",
	},
	"siblings that disagree": {
		old:  "u[0] name=a; u[1] name=b; v[0] name=b; v[1] name=a; p[0]; p[1]",
		new:  "u['a'] name=a; u['b'] name=b; v['a'] name=a; v['b'] name=b; p['a']; p['b']",
		over: map[string]string{"t.u": "var.users", "t.v": "var.users", "t.p": "var.users"},
		want: "p[0] unresolved; p[1] unresolved; u[0]>u['a'] key; u[1]>u['b'] key; v[0]>v['b'] key; v[1]>v['a'] key",
	},
	"a follower of a key that may have changed": {
		old: "u['a'] name=a; u['k'] name=k n=1; p['a']; p['k']",
		new: "u['a'] name=a; u['z'] name=k n=2; p['a']; p['z']", over: oneList,
		want: "p['k'] unresolved; u['k'] unresolved",
	},
	"every key changes, and nothing says how": {
		old: "p['a']; p['b']", new: "p['x']; p['y']",
		want: "p['a'] unresolved; p['b'] unresolved",
	},
	"a user and a password go to other blocks": {
		old: "u[0] name=a; u[1] name=b; p[0] n=9; p[1] n=9", new: "u['a'] name=a; v['b'] name=b; p['a'] n=9; q['b'] n=9",
		over: map[string]string{"t.u": "var.users", "t.p": "var.users", "t.v": "var.admins", "t.q": "var.admins"},
		want: "p[0]>p['a'] sibling; p[1]>q['b'] sibling; u[0]>u['a'] key; u[1]>v['b'] key",
	},
	"a rule goes to another block, where its number changes": {
		old:  "u[0] net=a port=22 n=100; u[1] net=a port=80 n=110; u[2] net=b port=22 n=120",
		new:  "u[0] net=a port=22 n=100; u[1] net=a port=80 n=110; v[0] net=b port=22 n=100",
		want: "u[2] unresolved",
	},
	"a follower of a block that moved, and says nothing itself": {
		old: "u['a']; p[0]", new: "u['a']; p['a']", over: oneList, previous: map[string]string{`t.u["a"]`: "t.u[0]"},
		want: "p[0]>p['a'] sibling",
	},
	"the same user in another team": {
		old:  "u['b'] username=b team_id=1; u['c'] username=c team_id=1",
		new:  "u['c'] username=c team_id=1; v['b'] username=b team_id=2",
		want: "u['b'] gone",
	},
	"a resource leaves a module": {
		old: "module.m['k']/u name=a", new: "u name=a",
		want: "module.m['k'] unresolved",
	},
	"the user's word on another block": {
		old: "p[0]; p[1]", new: "p['a']; q['b']; r['b']", oldKeys: `t.p=["a","t.r[\"b\"]"]`,
		want: "p[0]>p['a'] old-keys; p[1]>r['b'] old-keys",
	},
	"the user's word on a second block of the same type": {
		old: "p[0]; p[1]", new: "q['a']; q['b']", oldKeys: `t.p=["b","a"]`,
		want: "p[0]>q['b'] old-keys; p[1]>q['a'] old-keys",
	},
	"the user's word on a misspelt address": {
		old: "p[0]", new: "q['a']", oldKeys: `t.p=["t.qq[\"a\"]"]`,
		want: "p[0] unresolved",
	},
	"the user's word against the attributes": {
		old: "u[0] size=10; u[1] size=20; u[2] size=30",
		new: "u['a'] size=10; u['b'] size=20; u['c'] size=30", oldKeys: `t.u=["b","a","c"]`,
		want: "refused",
	},
	"the user's word against a label": {
		old: "p[0] label=n-1; p[1] label=n-2", new: "p['2'] label=n-2; p['3'] label=n-3", oldKeys: `t.p=["2","3"]`,
		want: "p[0]>p['2'] old-keys; p[1]>p['3'] old-keys",
	},
	"repeated items shift": {
		old: "u[0] v=a; u[1] v=b; u[2] v=a; u[3] v=b", new: "u[0] v=b; u[1] v=a; u[2] v=b",
		want: "u[1]>u[0] shift; u[2]>u[1] shift; u[3]>u[2] shift",
	},
	"a shift inside one group of keys": {
		old: "u['a-0'] ip=x; u['a-1'] ip=y; u['b-0'] ip=z", new: "u['a-0'] ip=y; u['b-0'] ip=z",
		want: "u['a-1']>u['a-0'] shift",
	},
	"two users swap teams": {
		old: "u[0] who=a team=x; u[1] who=b team=y", new: "u[0] who=a team=y; u[1] who=b team=x",
	},
	"two keys swap sizes":          {old: "u['a'] size=s; u['b'] size=l", new: "u['a'] size=l; u['b'] size=s"},
	"one user is renamed in place": {old: "u[0] name=a; u[1] name=b", new: "u[0] name=a; u[1] name=c"},
	"the last user goes, and another gets the team": {
		old: "u[0] name=a team=x; u[1] name=b team=y", new: "u[0] name=a team=y",
		want: "u[1] gone",
	},
}

func TestExamples(t *testing.T) {
	for name, e := range examples {
		if got := e.verdicts(""); got != e.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, e.want)
		}
	}
}

// Evidence that no test depends on could be wrong, or missing, unnoticed.
func TestEverySourceAndVetoDecidesSomeCase(t *testing.T) {
	names := map[string]bool{}
	for _, s := range slices.Concat(direct, relayed, circumstantial, betweenBlocks, leftovers) {
		names[s.name] = true
		for _, v := range s.vetoes {
			names[v.name] = true
		}
	}
	for name := range names {
		matters := false
		for _, e := range examples {
			matters = matters || e.verdicts(name) != e.want
		}
		for _, s := range scenarios {
			matters = matters || s.verdicts(t, s.recorded(t), name) != s.want
		}
		if !matters {
			t.Errorf("every case passes without %q", name)
		}
	}
}
