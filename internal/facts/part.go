package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Part is an attribute of a list's entries, or the whole entry, and what becomes of it.
type Part struct {
	// Path is empty for the whole entry.
	Path []string
	// IsOptional is set if an entry may lack it.
	IsOptional bool
	// IsSecret is set if it is marked, masked or named as a secret.
	IsSecret bool

	role role
	from origin
	// isShown is set if plans print it already, and isCertain if the state is sure to hold it.
	isShown, isCertain bool
	// isHidden is set if the code keeps it out of the state somewhere.
	isHidden bool
	// identifiesWhole is set if all of it tells objects apart, and not just a piece of its text.
	identifiesWhole bool
	// selects is set if it is used as an index or a key.
	selects bool
}

// Steps writes the path as it would follow a reference.
func (p Part) Steps() string {
	var text strings.Builder
	for _, step := range p.Path {
		switch {
		case hclsyntax.ValidIdentifier(step):
			text.WriteString("." + step)
		case step != "" && strings.Trim(step, "0123456789") == "" && (step == "0" || step[0] != '0'):
			text.WriteString("[" + step + "]")
		default:
			text.WriteString("[" + message.Quote(step) + "]")
		}
	}
	return text.String()
}

// isStorable reports whether a keyed_count may hold it. What the state may lack is held
// only if nothing suggests that it is secret.
func (p Part) isStorable() bool {
	return p.role >= describes && p.from&fromEphemeral == 0 && (p.isCertain || !p.IsSecret && !p.isHidden)
}

// isUsable reports whether it may be stored, and changes only when its entry is edited.
func (p Part) isUsable() bool { return p.isStorable() && p.from&(fromPosition|fromClock) == 0 }

// partsOf returns the parts of a list that reach the members, or with anywhere set, any block.
func (f *Family) partsOf(c Column, hints Hints, anywhere bool) (parts []Part) {
	m := f.Module
	flows := m.flowsFrom(c)
	for _, first := range flows {
		counts := func(fl flow) bool { return anywhere || f.Has(fl.block) }
		if !counts(first) || slices.ContainsFunc(parts, func(p Part) bool { return slices.Equal(p.Path, first.part) }) {
			continue
		}
		p := Part{Path: first.part, IsOptional: true, from: m.originOf(c.List, elementPath(first.part))}
		marked := m.originOf(m.underlying(c.List), elementPath(p.Path))&fromSensitive != 0
		named := slices.Concat([]string{""}, Spelling(m.underlying(c.List)), p.Path)
		p.IsSecret = marked || secretName.MatchString(named[len(named)-1])
		for _, fl := range flows {
			masked := fl.masked || slices.Contains(hints.Masked, fl.block.Address+"."+fl.argument)
			if startsWith(fl.part, p.Path) || startsWith(p.Path, fl.part) {
				p.IsSecret, p.isHidden = p.IsSecret || masked && startsWith(fl.part, p.Path), p.isHidden || fl.role == hidden
			}
			if !counts(fl) || !slices.Equal(fl.part, p.Path) {
				continue
			}
			member, whole := m.MemberFor(fl.block), fl.role >= describes && !fl.lossy
			certain := !fl.conditional && f.Has(fl.block) && member.IsAlwaysOn()
			p.role, p.selects = max(p.role, fl.role), p.selects || fl.picksFrom != nil
			p.identifiesWhole = p.identifiesWhole || fl.role >= attaches && (!fl.isSplit || !fl.lossy)
			p.isShown = p.isShown || whole && !masked && fl.role >= attaches
			p.isCertain = p.isCertain || whole && certain
			p.IsOptional = p.IsOptional && (fl.optional || !certain && !m.declares(c.List, p.Path))
		}
		p.IsOptional = p.IsOptional && len(p.Path) > 0
		parts = append(parts, p)
	}
	return parts
}

// flowsFrom follows the entries of a list from wherever the module refers to it.
func (m *Module) flowsFrom(c Column) []flow {
	list, isUnmasked := m.underlying(c.List), m.isUnmasked(c.List)
	name := fmt.Sprint(m.Bare(list), isUnmasked)
	if flows, known := m.flows[name]; known {
		return flows
	}
	f, start := m.follower(), cargo{flow: flow{role: names}}
	start.masked = m.originOf(list, nil)&fromSensitive != 0 && RefIn(list).Kind == ToVariable || isUnmasked
	if r := RefIn(list); r.Kind == ToVariable || r.Kind == ToLocal || r.Kind == ToBlock {
		start.within = append(stepsIn(r.Steps), anyElement)
		f.fromReferences(r.Kind, r.Name, start)
		m.flows[name] = *f.flows
		return *f.flows
	}
	for _, l := range c.Lookups {
		f.from(m.SitesIn(l.Site.SrcRange)[0], l.Level+1, start)
	}
	return *f.flows
}

// isUnmasked reports whether a list goes through nonsensitive, which shows that callers
// may pass secrets.
func (m *Module) isUnmasked(list Expression) bool {
	return m.Search().MayBe(list, func(e Expression) bool { return IsCallTo(e, "nonsensitive") })
}

// isPlainText reports whether a list is made only from strings and numbers that the module
// makes no secret of. An object could have a secret among the attributes that nothing reads.
func (m *Module) isPlainText(list Expression) bool {
	isPlain := func(e Expression, flows []flow) bool {
		return m.originOf(e, nil) == 0 && !secretName.MatchString(m.listName(e)) &&
			!slices.ContainsFunc(flows, func(fl flow) bool { return fl.masked || fl.role == hidden })
	}
	for _, b := range m.directDependencies(list) {
		f := m.follower()
		f.fromReferences(ToVariable, b.Address, cargo{flow: flow{role: names}})
		if b.Type != "variable" || !isFlat(m.VariableType(b.Address)) ||
			secretName.MatchString(b.Address) || !isPlain(list, *f.flows) {
			return false
		}
	}
	constant := m.Constant(list)
	return !m.isUnmasked(list) && isPlain(list, m.flowsFrom(Column{List: list})) &&
		(!constant.IsWhollyKnown() || isFlat(constant.Type()))
}

// isFlat reports whether a type is a string, number or bool, or a collection of them.
func isFlat(t cty.Type) bool {
	if t.IsTupleType() {
		return t.Length() > 0 && !slices.ContainsFunc(t.TupleElementTypes(), func(t cty.Type) bool {
			return !t.IsPrimitiveType()
		})
	}
	return t.IsPrimitiveType() || t.IsCollectionType() && t.ElementType().IsPrimitiveType()
}

// declares reports whether the type of a list gives each entry the attributes in a path.
func (m *Module) declares(list Expression, path []string) bool {
	t := m.typeOf(RefIn(m.underlying(list)))
	if !t.IsCollectionType() {
		return false
	}
	t = t.ElementType()
	return len(path) == 1 && t.IsObjectType() && t.HasAttribute(path[0]) && !t.AttributeOptional(path[0])
}

func startsWith(path, start []string) bool {
	return len(path) >= len(start) && slices.Equal(path[:len(start)], start)
}

// outermost returns the parts that pass a test, less those inside another that does.
func outermost(parts []Part, test func(Part) bool) []Part {
	return slices.DeleteFunc(slices.Clone(parts), func(p Part) bool {
		return !test(p) || slices.ContainsFunc(parts, func(outer Part) bool {
			return len(outer.Path) < len(p.Path) && startsWith(p.Path, outer.Path) && test(outer)
		})
	})
}
