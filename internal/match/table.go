package match

import (
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A table holds the features of a collection's instances.
type table struct {
	attributes []*attribute
	// rows holds each instance's features, in the order of their attributes.
	rows       map[*instance][]feature
	olds, news *index
}

// newTable uses only the attributes that the configuration sets. A computed one, such as
// an ID, stays with the object when items shift, and would hide the shift.
func (c *collection) newTable() *table {
	t := &table{rows: map[*instance][]feature{}}
	byPlace := map[place]*attribute{}
	add := func(at place, block plan.Block) {
		if byPlace[at] == nil {
			byPlace[at] = newAttribute(at, len(t.attributes), block)
			t.attributes = append(t.attributes, byPlace[at])
		}
	}
	for _, in := range c.news {
		for _, o := range in.describedBy() {
			resource := in.resourceOf(o)
			for v, block := range c.plannedValues(o) {
				add(place{resource, v.Path}, block)
			}
		}
	}
	// If there is no new instance, use the attributes of an old one.
	for _, old := range c.olds[:min(len(c.olds), 1)] {
		for _, o := range filter(old.describedBy(), func(*plan.Object) bool { return len(c.news) == 0 }) {
			for _, v := range o.Before {
				add(place{old.resourceOf(o), v.Path}, c.block)
			}
		}
	}
	for _, in := range slices.Concat(c.olds, c.news) {
		t.rows[in] = in.row(byPlace)
	}
	t.olds, t.news = t.newIndex(c.olds), t.newIndex(c.news)
	c.markPositional(t)
	return t
}

// plannedValues yields the values that the configuration gives an object, each
// with the object's block.
func (c *collection) plannedValues(o *plan.Object) func(func(plan.Value, plan.Block) bool) {
	block, declared := c.plan.Blocks[o.Address.InConfiguration().String()]
	inherited := map[plan.Value]bool{}
	if o.Action == plan.Keep || o.Action == plan.Update {
		for _, v := range o.Before {
			inherited[v] = true
		}
	}
	return func(yield func(plan.Value, plan.Block) bool) {
		for _, v := range o.After {
			argument := plan.ArgumentOf(v.Path)
			_, configured := block.Arguments[argument]
			computed := !configured && inherited[v] && (declared || argument == "id" || strings.HasSuffix(argument, "arn"))
			if !computed && argument != "tags_all" && (o.Memory == nil || configured) && !yield(v, block) {
				return
			}
		}
	}
}

// describedBy returns the objects whose values describe the instance. In a module it
// leaves out this provider's resources, which a rewrite adds and which only repeat the
// other objects' values.
func (in *instance) describedBy() []*plan.Object {
	if !in.collection.address.IsModule() {
		return in.objects
	}
	return filter(in.objects, func(o *plan.Object) bool { return o.Memory == nil })
}

// resourceOf names an object's block from inside the instance. Keys are left
// out, since they may be changing too.
func (in *instance) resourceOf(o *plan.Object) string {
	if !in.collection.address.IsModule() {
		return ""
	}
	return o.Address[in.depth:].InConfiguration().String()
}

// row returns an instance's features. Where a module has several values at one
// attribute, they are joined into one.
func (in *instance) row(byPlace map[place]*attribute) []feature {
	var all []feature
	for _, o := range in.describedBy() {
		resource := in.resourceOf(o)
		for _, v := range in.valuesOf(o) {
			if a := byPlace[place{resource, v.Path}]; a != nil {
				all = append(all, feature{a, v.Text})
				a.forces = a.forces || slices.ContainsFunc(o.Forces, func(path string) bool { return plan.IsUnder(v.Path, path) })
			}
		}
	}
	slices.SortFunc(all, func(a, b feature) int {
		if a.attribute == b.attribute {
			return strings.Compare(a.value, b.value)
		}
		return a.attribute.order - b.attribute.order
	})
	all = slices.Compact(all)
	row := make([]feature, 0, len(all))
	for len(all) > 0 {
		var values []string
		for len(values) < len(all) && all[len(values)].attribute == all[0].attribute {
			values = append(values, all[len(values)].value)
		}
		row, all = append(row, feature{all[0].attribute, strings.Join(values, ", ")}), all[len(values):]
	}
	return row
}

// at returns an instance's value at an attribute, or "" if it has none.
func (t *table) at(in *instance, a *attribute) string {
	row := t.rows[in]
	byOrder := func(f feature, order int) int { return f.attribute.order - order }
	if i, found := slices.BinarySearchFunc(row, a.order, byOrder); found {
		return row[i].value
	}
	return ""
}

func (t *table) has(in *instance, f feature) bool { return t.at(in, f.attribute) == f.value }

func (t *table) hasAll(in *instance, features []feature) bool {
	return every(features, func(f feature) bool { return t.has(in, f) })
}

// differences returns the features of a new instance that an old one lacks.
func (t *table) differences(old, in *instance) []feature {
	return filter(t.rows[in], func(f feature) bool { return !t.has(old, f) })
}

// edits is differences, without the attributes at which the old instance had no value.
func (t *table) edits(old, in *instance) []feature {
	return filter(t.differences(old, in), func(f feature) bool { return t.at(old, f.attribute) != "" })
}

// soleHolders returns the old and the new instance that have a feature, if there is
// exactly one of each.
func (t *table) soleHolders(f feature) (old, in *instance) {
	if olds, news := t.olds.holders[f], t.news.holders[f]; len(olds) == 1 && len(news) == 1 {
		return olds[0], news[0]
	}
	return nil, nil
}

// describe names a feature's attribute, relative to its collection.
func (a *analysis) describe(f feature) string {
	path := a.plan.Secrets.Path(plan.Value{Path: f.attribute.path, Text: f.value})
	return strings.TrimPrefix(f.attribute.resource+"."+path, ".")
}

func (a *analysis) describeAll(features []feature) string {
	var names []string
	for _, f := range features {
		names = append(names, a.describe(f))
	}
	return message.List(slices.Compact(names))
}
