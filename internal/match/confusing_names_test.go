package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

// A person is identified by team and name together, and no two share a name.
type person struct {
	name, team string
	// role and boss are drawn from the names, to be mistaken for them.
	role, boss string
	size       int
}

var names = []string{"ann", "anna", "ann-lee", "lee", "admin", "Bob", "web-1", "web-2", "1", "22", `q"x`}

func drawPerson(t *rapid.T, name string) person {
	return person{
		name: name, team: rapid.SampledFrom([]string{"ops", "web"}).Draw(t, "team"),
		role: rapid.SampledFrom(names).Draw(t, "role"),
		boss: rapid.SampledFrom(names).Draw(t, "boss"), size: rapid.IntRange(1, 2).Draw(t, "size"),
	}
}

type keyFormat func(i int, p person) address.Key

var (
	positionFormats = []keyFormat{
		func(i int, _ person) address.Key { return address.Index(i) },
		func(i int, _ person) address.Key { return address.Name(fmt.Sprint(i)) },
	}
	realFormats = []keyFormat{
		func(_ int, p person) address.Key { return address.Name(p.name) },
		func(_ int, p person) address.Key { return address.Name(strings.ToUpper(p.name)) },
		func(_ int, p person) address.Key { return address.Name(p.team + "/" + p.name) },
		func(_ int, p person) address.Key { return address.Name(p.name + ":" + p.team) },
	}
)

// deploy returns the instances of a list of people, and whose each address is.
// A password and a disk say nothing of their owner.
func deploy(people []person, format keyFormat) (plantest.Instances, map[string]string) {
	all, owners := plantest.Instances{}, map[string]string{}
	for i, p := range people {
		key := format(i, p).String()
		user := plantest.Values{
			"name": p.name, "team": p.team, "role": p.role, "boss": p.boss,
			"size": p.size, "cidr": fmt.Sprintf("10.0.%d.0/24", i),
		}
		all["t.user"+key], all["t.password"+key] = user, plantest.Values{"length": 16}
		all["module.home"+key+".t.user"], all["module.home"+key+".t.disk[0]"] = user, plantest.Values{"size": p.size}
		owners["t.user"+key], owners["t.password"+key], owners["module.home"+key] = p.name, p.name, p.name
	}
	return all, owners
}

func TestNoMoveJoinsTwoIdentities(t *testing.T) {
	var written, needed int
	rapid.Check(t, func(t *rapid.T) {
		var before, after []person
		for _, name := range rapid.Permutation(names).Draw(t, "names")[:rapid.IntRange(1, 7).Draw(t, "people")] {
			p := drawPerson(t, name)
			switch rapid.IntRange(0, 5).Draw(t, "fate") {
			case 5:
				before = append(before, p)
			case 4:
				after = append(after, p)
			case 3:
				edited := drawPerson(t, name)
				edited.team = p.team
				before, after = append(before, p), append(after, edited)
			default:
				before, after = append(before, p), append(after, p)
			}
		}
		formats := rapid.SampledFrom(slices.Concat(positionFormats, realFormats, realFormats))
		olds, was := deploy(before, rapid.OneOf(rapid.SampledFrom(positionFormats), formats).Draw(t, "old format"))
		news, is := deploy(rapid.Permutation(after).Draw(t, "order"), formats.Draw(t, "new format"))
		report, err := analyse(plantest.Plan{Old: olds, New: news,
			Over: map[string]string{"t.user": "var.p", "t.password": "var.p", "module.home": "var.p"}}.JSON(), Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range movesIn(report) {
			from, to := m.From.String(), m.To.String()
			if was[from] == "" || was[from] != is[to] || is[from] != "" || was[to] != "" {
				t.Fatalf("%s (%s) moves to %s (%s)\n%v\n%v", from, was[from], to, is[to], before, after)
			}
			written++
		}
		stays := func(name string) bool {
			return slices.ContainsFunc(after, func(p person) bool { return p.name == name })
		}
		for _, o := range report {
			for _, gone := range o.Gone {
				// Under count, a shift with every attribute edited cannot be seen.
				if name := was[gone.Address.String()]; stays(name) && !sharesKeys(was, is) {
					t.Fatalf("%s (%s) is called gone: %s\n%v\n%v", gone.Address, name, gone.Reason, before, after)
				}
			}
		}
		for at, name := range was {
			if stays(name) && is[at] == "" {
				needed++
			}
		}
	})
	// Writing nothing would pass all of the above.
	if 10*written < 7*needed {
		t.Errorf("only %d of %d moves were found", written, needed)
	}
	t.Logf("%d of %d moves were found", written, needed)
}

func sharesKeys(was, is map[string]string) bool {
	for at, name := range was {
		if is[at] != "" && is[at] != name {
			return true
		}
	}
	return false
}

func movesIn(report Report) []Move {
	var all []Move
	for _, o := range report {
		all = append(all, o.Moves...)
	}
	return all
}
