package match

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

// The generator writes configurations as people do, and knows whose each object
// is. It uses nothing of the matcher.

// An item is an entry in a list. Its serial is its identity, and is in no plan.
type item struct {
	serial, id             int
	name, team, size, cidr string
	port                   int
	// promoted items are declared by another block after the change.
	promoted bool
}

type keyStyle int

const (
	byCount keyStyle = iota
	byIndex
	byName
	byID
	byWebN
	byTeamAndName
	byRule
)

func (s keyStyle) key(position int, it item) address.Key {
	if s == byCount {
		return address.Index(position)
	}
	return address.Name(map[keyStyle]string{
		byIndex: fmt.Sprint(position), byName: it.name, byID: fmt.Sprint(it.id), byWebN: fmt.Sprint("web-", it.id),
		byTeamAndName: it.team + "/" + it.name, byRule: fmt.Sprint(it.cidr, "-", it.port),
	}[s])
}

// A stack is a configuration with a main block over the list, and perhaps others.
type stack struct {
	*rand.Rand
	// shown holds the main block's attributes, and forces those that replace it.
	shown, forces []string
	// A password has no attribute, and a route has only the main object's ID.
	hasPassword, hasRoute, passwordIsLabelled bool
	// hasReferences is false for a plan that says nothing of its expressions.
	hasReferences bool
	serials       int
	used          map[string]bool
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (s *stack) chance(percent int) bool { return s.IntN(100) < percent }

func (s *stack) shows(attribute string) bool { return slices.Contains(s.shown, attribute) }

func newStack(seed uint64) *stack {
	s := &stack{Rand: rand.New(rand.NewPCG(seed, 1)), used: map[string]bool{}}
	// What tells the items apart: a name, an owner, a tag, a number, or only range and port together.
	s.shown = pick(s.Rand, []string{"name"}, []string{"name"},
		[]string{"name", "uid"}, []string{"owner"}, []string{"cidr", "port"},
		[]string{"tag"}, []string{"shard"})
	for _, attribute := range []string{"team", "size", "label", "priority", "range", "zone"} {
		if s.chance(35) {
			s.shown = append(s.shown, attribute)
		}
	}
	// Without a name from its item, an object often has one that stays at its position.
	if !s.shows("name") && s.chance(60) {
		s.shown = append(s.shown, pick(s.Rand, "pet", "numbered"))
	}
	for _, attribute := range []string{"name", "cidr", "port", "range", "zone"} {
		if s.chance(50) {
			s.forces = append(s.forces, attribute)
		}
	}
	s.hasPassword, s.hasRoute, s.passwordIsLabelled, s.hasReferences = s.chance(
		50), s.chance(30), s.chance(30), s.chance(80)
	return s
}

func (s *stack) fresh(draw func() string) string {
	for {
		if value := draw(); !s.used[value] {
			s.used[value] = true
			return value
		}
	}
}

func (s *stack) newItem(id int) item {
	s.serials++
	it := item{serial: s.serials, id: id}
	it.name = s.fresh(func() string {
		return pick(s.Rand, "ann", "anna", "ann-lee", "bob", "carol", "dave",
			"erin", "lee", "ops", "db", "db-replica", "api", "Zoe", "kim", "raj")
	})
	s.fresh(func() string {
		it.cidr = pick(s.Rand, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10")
		it.port = pick(s.Rand, 22, 80, 443, 5432)
		return fmt.Sprint(it.cidr, it.port)
	})
	return s.edited(s.edited(it, "team"), "size")
}

func (s *stack) edited(it item, attribute string) item {
	if attribute == "team" {
		it.team = pick(s.Rand, "ops", "web", "data", "sec")
	} else {
		it.size = pick(s.Rand, "small", "medium", "large")
	}
	return it
}

// newList makes items whose IDs start at 1, and often have gaps.
func (s *stack) newList() []item {
	var list []item
	gaps, id := s.chance(50), 0
	for range 2 + s.IntN(6) {
		if id++; gaps && s.chance(30) {
			id++
		}
		list = append(list, s.newItem(id))
	}
	if s.chance(20) {
		s.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	return list
}

func (s *stack) next(list []item) item {
	return s.newItem(slices.MaxFunc(list, func(a, b item) int { return a.id - b.id }).id + 1)
}

// A deployment is one side of a plan, and the serial of each address's item.
type deployment struct {
	instances plantest.Instances
	owners    map[string]int
}

// deploy evaluates the configuration. An ID is known only if its object is in the
// earlier deployment, at the same address.
func (s *stack) deploy(list []item, style keyStyle, earlier *deployment) deployment {
	d := deployment{plantest.Instances{}, map[string]int{}}
	idOf := func(at string) string {
		if earlier != nil && earlier.instances[at] == nil {
			return plantest.Unknown
		}
		return plantest.ID(at)
	}
	for position, it := range list {
		key, number := style.key(position, it).String(), position+1
		if style == byID || style == byWebN {
			number = it.id
		}
		all := plantest.Values{
			"name": it.name, "uid": it.id, "owner": it.name, "team": it.team, "size": it.size, "cidr": it.cidr, "port": it.port,
			"label": fmt.Sprint("web-", number), "priority": 100 + 10*position, "range": fmt.Sprintf("10.9.%d.0/24", position),
			"zone": []string{"eu-a", "eu-b", "eu-c"}[position%3], "pet": idOf("t.pet" + key),
			"tag": it.name, "shard": fmt.Sprint(it.id), "numbered": fmt.Sprint("web-", number),
		}
		values, block := plantest.Values{}, "t.main"
		for _, attribute := range s.shown {
			values[attributeName(attribute)] = all[attribute]
		}
		if it.promoted {
			block = "t.admin"
		}
		add := func(block string, values plantest.Values) {
			d.instances[block+key], d.owners[block+key] = values, it.serial
		}
		add(block, values)
		if s.shows("pet") {
			add("t.pet", plantest.Values{"length": 2})
		}
		if s.hasPassword && s.passwordIsLabelled {
			add("t.password", plantest.Values{"length": 16, "label": all["label"]})
		} else if s.hasPassword {
			add("t.password", plantest.Values{"length": 16})
		}
		if s.hasRoute && !it.promoted {
			add("t.route", plantest.Values{"table_id": idOf(block + key), "to": "0.0.0.0/0"})
		}
	}
	return d
}

func attributeName(attribute string) string {
	if attribute == "pet" || attribute == "numbered" {
		return "name"
	}
	return attribute
}

func (s *stack) plan(before, after deployment, style keyStyle) []byte {
	p := plantest.Plan{Old: before.instances, New: after.instances,
		Forces: s.forces, References: map[string][]string{}, Over: map[string]string{
			"t.main": "var.items", "t.pet": "var.items", "t.password": "var.items",
			"t.route": "var.items var.routed", "t.admin": "var.admins",
		}}
	own, index := []string{"each.value"}, "each.key"
	if style == byCount {
		own, index = []string{"var.items", "count.index"}, "count.index"
	}
	for _, attribute := range s.shown {
		references, derived := map[string][]string{
			"label": {index}, "numbered": {index}, "priority": {index},
			"range": {index}, "zone": {"var.zones", index}, "pet": {"t.pet", index},
		}[attribute]
		if !derived {
			references = own
		}
		p.References["t.main."+attributeName(attribute)] = references
	}
	p.References["t.route.table_id"] = []string{"t.main", index}
	if !s.hasReferences {
		p.References = nil
	}
	return p.JSON()
}

// holdsKey reports whether an attribute of the main block holds the key, both
// before the change and after it.
func (s *stack) holdsKey(style keyStyle, before []item) bool {
	named := s.shows("name") || s.shows("owner") || s.shows("tag")
	labelled := s.shows("label") && slices.IsSortedFunc(before, func(a, b item) int { return a.id - b.id }) &&
		before[len(before)-1].id == len(before)
	return map[keyStyle]bool{
		byName: named, byID: s.shows("uid") || labelled, byWebN: labelled,
		byTeamAndName: named && s.shows("team"), byRule: s.shows("cidr"),
	}[style]
}

// harmlessEdit changes a list without moving any item to another position.
func (s *stack) harmlessEdit(list []item, mayEditTeam bool) []item {
	list = slices.Clone(list)
	i, j := s.IntN(len(list)), s.IntN(len(list))
	switch s.IntN(5) {
	case 0:
		return append(list, s.next(list))
	case 1:
		return list[:max(1, len(list)-1)]
	case 2:
		list[i].size, list[j].size = list[j].size, list[i].size
	case 3:
		list[i] = s.edited(list[i], "size")
	case 4:
		if mayEditTeam {
			list[i] = s.edited(list[i], "team")
		}
	}
	return list
}

// shiftingEdit deletes, inserts or reorders, so that some item changes position.
func (s *stack) shiftingEdit(list []item) []item {
	list = slices.Clone(list)
	i := s.IntN(len(list) - 1)
	switch s.IntN(4) {
	case 0:
		return slices.Insert(list, i, s.next(list))
	case 1:
		j := i + 1 + s.IntN(len(list)-i-1)
		list[i], list[j] = list[j], list[i]
		return list
	case 2:
		list = append(list, s.next(list))
	}
	return slices.Delete(list, i, i+1)
}
