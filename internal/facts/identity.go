package facts

import (
	"slices"
	"strings"
)

// An Identity is what tells a family's items apart, and so what goes into keyed_count's items.
type Identity struct {
	// Items has the driving lists. It is empty if there is a Refusal.
	Items []Column
	// IsAnonymous is set if nothing names the items, so that Items has all that describes them.
	IsAnonymous bool
	// IsMasked is set if a plan must not print Items.
	IsMasked bool
	// HasMore is set if the items have other parts, which would tell them apart if these do not.
	HasMore bool
	// Refusal completes the sentence "It is left because ...".
	Refusal string
}

// Paths returns the parts of the one driving list, or nil if there are several.
func (id Identity) Paths() (paths [][]string) {
	if len(id.Items) != 1 {
		return nil
	}
	for _, part := range id.Items[0].Parts {
		paths = append(paths, part.Path)
	}
	return paths
}

var nameAttribute = oneOf(`(\w+_)?(name|id|key|email|login|slug) username hostname identifier bucket domain`)

// IsName reports whether the identity is one value that can serve as a key: editing it
// would be a rename to the user too.
func (id Identity) IsName() bool {
	if id.IsAnonymous || len(id.Paths()) != 1 {
		return false
	}
	p := id.Items[0].Parts[0]
	return !p.IsSecret && !p.IsOptional && id.IsWhole() &&
		(p.role == names || len(p.Path) == 0 || nameAttribute.MatchString(p.Path[len(p.Path)-1]))
}

// IsWhole reports whether no part is a text such as "name:size", of which only a piece is identity.
func (id Identity) IsWhole() bool {
	return !slices.ContainsFunc(id.Items, func(c Column) bool {
		return slices.ContainsFunc(c.Parts, func(p Part) bool { return p.role >= attaches && !p.identifiesWhole })
	})
}

// HasSecrets reports whether the items are named by something that plans mask.
func (id Identity) HasSecrets() bool {
	return slices.ContainsFunc(id.Items, func(c Column) bool {
		return !id.IsAnonymous && id.IsMasked &&
			slices.ContainsFunc(c.Parts, func(p Part) bool { return p.IsSecret && !p.isShown })
	})
}

// identify also returns the parallel lists, one of which may change places with the counted one.
func (f *Family) identify(read, parallel []Column, hints Hints) (Identity, []Column) {
	m, counted := f.Module, f.countedColumns(read)
	switch {
	case hints.Key != nil:
		return f.chosenIdentity(counted, hints), parallel
	case f.IsMap():
		isSecret := m.isUnmasked(f.List)
		keys := Column{
			List: f.List, Name: f.Module.Bare(f.List), IsRequired: true,
			Parts: []Part{{role: names, identifiesWhole: true, IsSecret: isSecret}},
		}
		return Identity{Items: []Column{keys}, IsMasked: isSecret}, parallel
	}
	id := f.identityIn(counted, hints, false)
	// The count may be over the sizes, and the names in a list beside them.
	for i, c := range parallel {
		if !id.IsAnonymous && id.Items != nil || !c.IsRequired || !f.canShare(c.List) {
			continue
		}
		if other := f.identityIn([]Column{c}, hints, false); other.IsName() && other.Items[0].Parts[0].role == names {
			return other, slices.Concat(parallel[:i], parallel[i+1:], counted)
		}
	}
	// Or in a list that has the same order. One made from the counted list adds nothing to that.
	aligned := slices.DeleteFunc(slices.Clone(read), func(c Column) bool {
		isCounted := slices.ContainsFunc(id.Items, func(own Column) bool {
			return slices.Contains(m.Search().orderOf(c.List), m.listName(own.List))
		})
		return isCounted || !f.mayHoldIdentity(c)
	})
	if (id.Items == nil || id.IsAnonymous) && id.Refusal == "" && len(aligned) > 0 {
		id = f.identityIn(slices.Concat(id.Items, aligned), hints, false)
	}
	if id.Items == nil && id.Refusal == "" && !f.isArithmetic() {
		id = f.identityIn(f.unreadColumns(counted), hints, true)
	}
	if id.Items == nil && id.Refusal == "" && f.List != nil && f.Module.isPlainText(f.List) {
		counted[0].Parts = []Part{{role: stored}}
		id = Identity{Items: counted, IsAnonymous: true, IsMasked: true}
	}
	if id.Items == nil && id.Refusal == "" {
		id.Refusal = "nothing that tells its items apart is in the state already, and keyed_count would put it there. " +
			f.keyAdvice()
	}
	return id, parallel
}

// mayHoldIdentity reports whether keys can be made from a list that is not itself counted: it
// follows the counted one, no resource goes into it, and it adds no dependency.
func (f *Family) mayHoldIdentity(c Column) bool {
	return f.drives(c) && f.Module.originOf(c.List, nil)&fromResource == 0 && f.canShare(c.List)
}

func (f *Family) keyAdvice() string {
	if len(f.counted()) != 1 {
		return "Count over one list, or key it by hand and run migrate"
	}
	return "If an attribute may be stored, name it with --key " +
		f.Address(f.Members[0]) + "=PATH, or give * for the whole item"
}

// countedColumns returns the counted lists that the members read. If the family counts one
// list, it is that, however it is read.
func (f *Family) countedColumns(read []Column) []Column {
	m := f.Module
	if f.List == nil && f.StandsFor == nil {
		return slices.DeleteFunc(slices.Clone(read), func(c Column) bool {
			isCounted := slices.ContainsFunc(f.counted(), func(list Expression) bool {
				return m.listName(list) == m.listName(c.List)
			})
			return !isCounted && !f.mayHoldIdentity(c)
		})
	}
	list := f.counted()[0]
	c := Column{List: list, Name: m.Bare(list)}
	if i := slices.IndexFunc(read, func(c Column) bool { return m.listName(c.List) == m.listName(list) }); i >= 0 {
		c.Lookups, c.Entry, c.IsRequired = read[i].Lookups, read[i].Entry, read[i].IsRequired
	}
	return []Column{c}
}

// unreadColumns returns every counted list, for a family that takes nothing from them.
func (f *Family) unreadColumns(counted []Column) (all []Column) {
	if f.List != nil || f.StandsFor != nil {
		return counted
	}
	for _, list := range f.counted() {
		all = append(all, Column{List: list, Name: f.Module.Bare(list)})
	}
	return all
}

func (f *Family) chosenIdentity(counted []Column, hints Hints) Identity {
	if f.List == nil && f.StandsFor == nil || f.IsMap() {
		return Identity{Refusal: "--key takes a family that counts over one list, and not over a map or several lists"}
	}
	c, id := counted[0], Identity{}
	seen := f.partsOf(c, hints, true)
	for _, path := range hints.Key {
		i := slices.IndexFunc(seen, func(p Part) bool { return slices.Equal(p.Path, path) })
		isSecret := i >= 0 && seen[i].IsSecret && !seen[i].isShown || i < 0 && f.Module.isUnmasked(c.List)
		c.Parts = append(c.Parts, Part{Path: path, IsSecret: isSecret, role: names, identifiesWhole: true})
		id.IsMasked = id.IsMasked || isSecret
	}
	id.Items = []Column{c}
	return id
}

// identityIn chooses among the parts of some lists. It has no Items if none will do.
func (f *Family) identityIn(lists []Column, hints Hints, anywhere bool) (id Identity) {
	lists = slices.Clone(lists)
	var all []Part
	for i, c := range lists {
		lists[i].Parts = f.partsOf(c, hints, anywhere)
		all = append(all, lists[i].Parts...)
	}
	some := func(test func(Part) bool) bool { return slices.ContainsFunc(all, test) }
	// An ID that comes from a resource, or a secret, is identity only for want of anything else.
	isPlain := func(p Part) bool { return p.isUsable() && !p.IsSecret && p.from&fromResource == 0 }
	usable := Part.isUsable
	if some(func(p Part) bool { return isPlain(p) && p.role >= replaces && !p.IsOptional }) {
		usable = isPlain
	} else if !some(func(p Part) bool { return p.IsSecret && p.role >= replaces }) && some(isPlain) {
		usable = func(p Part) bool { return p.isUsable() && !p.IsSecret }
	}
	isNamed := some(func(p Part) bool { return usable(p) && p.role >= replaces && !p.IsOptional })
	if i := slices.IndexFunc(all, func(p Part) bool {
		return p.from&fromPosition != 0 && (p.selects || !isNamed && (p.role >= replaces || !some(usable)))
	}); i >= 0 {
		what := "its items are"
		if steps := all[i].Steps(); steps != "" {
			what = strings.TrimPrefix(steps, ".") + " of its items is"
		}
		return Identity{Refusal: what + " made from positions in another list, so deleting one item changes the others. " +
			"Put something that lasts in each item, such as a name, and use that"}
	}
	tells := func(p Part) bool { return usable(p) && p.role >= attaches }
	id.HasMore = some(func(p Part) bool { return usable(p) && p.role == stored })
	if id.IsAnonymous = !some(tells) || id.HasMore && (!isNamed || hints.Repeats); id.IsAnonymous {
		tells = usable
	}
	for _, c := range lists {
		if c.Parts = outermost(c.Parts, tells); len(c.Parts) > 0 {
			id.Items = append(id.Items, c)
			id.IsMasked = id.IsMasked || id.IsAnonymous || slices.ContainsFunc(c.Parts, func(p Part) bool { return !p.isShown })
		}
	}
	return id
}
