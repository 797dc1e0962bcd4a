package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A flow is one way in which a value reaches an argument of a resource or module call.
type flow struct {
	// part is the attributes that were taken from the value.
	part []string
	// block is in the module where the value started, and at is the place in its argument.
	block    *config.Block
	argument string
	at       hcl.Range
	role     role
	// masked is set if a plan would not print it.
	masked bool
	// optional is set if the code allows for the part to be absent.
	optional bool
	// conditional is set if it gets there only under some condition.
	conditional bool
	// lossy is set if the argument need not show all of it.
	lossy bool
	// isSplit is set if its text is taken apart on the way, as by split or regex.
	isSplit bool
	// picksFrom is the collection that it is used as an index or key of, if any.
	picksFrom Expression
	// perInstance is set if the block's for_each, or its each.key, chose the value.
	perInstance bool
}

// highestRole returns the most telling role among some flows.
func highestRole(flows []flow) role {
	highest := decides
	for _, fl := range flows {
		highest = max(highest, fl.role)
	}
	return highest
}

// A cargo is a value on its way.
type cargo struct {
	flow
	// within is the path to the value, inside the expression that carries it.
	within []string
	// computed is set once an attribute of the expression is no attribute of the value.
	computed bool
	// shifted is set once arithmetic has been done with it.
	shifted bool
	// isText is set once it is part of a template, and isSet while it is an element of a set.
	isText, isSet bool
}

// Besides names and indexes, a path may have these steps.
const (
	anyElement = "*"
	anyKey     = "#"
)

// deepestPath bounds paths, so that a cycle among locals ends.
const deepestPath = 8

// take selects an attribute or element. It fails if the value is not in that one.
func (c cargo) take(step string) (cargo, bool) {
	switch {
	case len(c.within) > 0:
		first := c.within[0]
		c.within, c.conditional = c.within[1:], c.conditional || first == anyElement && step != anyElement
		return c, first != anyKey && (first == step || first == anyElement || step == anyElement)
	case c.computed || len(c.part) == deepestPath:
		return c.limited(c.role), true
	case step == anyElement:
		// One of an item's many members does not name the item.
		return c.limited(stored), true
	default:
		c.part = append(slices.Clip(c.part), step)
	}
	return c, true
}

func (c cargo) takeAll(steps []string) (cargo, bool) {
	ok := true
	for i := 0; ok && i < len(steps); i++ {
		c, ok = c.take(steps[i])
	}
	return c, ok
}

// each is take for a loop, which sees every element.
func (c cargo) each() (cargo, bool) {
	if len(c.within) == 0 {
		c.role = min(c.role, stored)
		return c.blended(), true
	}
	return c.take(anyElement)
}

// put places the value in a collection.
func (c cargo) put(step string) cargo {
	if len(c.within) == deepestPath {
		return c.blended()
	}
	c.within, c.isSet = append([]string{step}, c.within...), false
	return c
}

// blended is the value once it has become part of a text or of some other result.
func (c cargo) blended() cargo {
	c.within, c.computed, c.isSet = nil, true, false
	return c
}

// limited is blended for a result that does not hold the value.
func (c cargo) limited(to role) cargo {
	c.role, c.lossy = min(c.role, to), true
	return c.blended()
}

// A follower follows a value forwards: through expressions, locals, loops, data sources
// and module calls. It stops at resources.
type follower struct {
	*Module
	flows *[]flow
	seen  map[visit]bool
	// staysInModule takes a module call to be a resource.
	staysInModule bool
	// stops, if set, ends the way at an expression. picksFrom is as in flow.
	stops func(c cargo, e, picksFrom Expression) bool
	// meets, if set, is told of each count, for_each and output that the value reaches. For an
	// output, the block is nil.
	meets func(Site, *config.Block, cargo)
	// isUnknown is set to follow a value that is not known yet.
	isUnknown bool
}

type visit struct {
	at    Expression
	cargo string
}

func (m *Module) follower() follower {
	return follower{Module: m, flows: new([]flow), seen: map[visit]bool{}}
}

// fromReferences follows a value from each reference to what carries it.
func (f follower) fromReferences(kind RefKind, name string, c cargo) {
	for _, site := range f.references()[refName{kind, name}] {
		f.fromSite(site, 0, c)
	}
}

// fromSite follows a value from a reference, once that has taken so many of its steps.
func (f follower) fromSite(site Site, taken int, c cargo) {
	if c, ok := c.takeAll(stepsIn(site.Steps[taken:])); ok {
		f.from(site, 0, c)
	}
}

// from follows a value outwards from a reference, or from the expression that many levels
// around it.
func (f follower) from(site Site, level int, c cargo) {
	inner := Expression(site.ScopeTraversalExpr)
	if level > 0 {
		inner = site.Parents[level-1].(Expression)
	}
	v := visit{inner, fmt.Sprintf("%q %q %p %d %t", c.part, c.within, c.block, c.role,
		[]bool{c.masked, c.optional, c.conditional, c.lossy, c.isSplit, c.picksFrom != nil,
			c.perInstance, c.computed, c.shifted, c.isText, c.isSet})}
	if f.seen[v] || f.stops != nil && f.stops(c, inner, nil) {
		return
	}
	f.seen[v] = true
	for _, parent := range site.Parents[level:] {
		switch p := parent.(type) {
		case *hclsyntax.Attribute:
			f.arrive(site, p, c)
			return
		case Expression:
			var goesOn bool
			if c, goesOn = f.through(p, inner, c); !goesOn || f.stops != nil && f.stops(c, p, nil) {
				return
			}
			inner = p
		}
	}
}

// intoLoop follows a collection's keys and elements to the references that stand for them.
// variable says whether a reference is the "key" or the "value", and in how many steps.
func (f follower) intoLoop(scope hcl.Range, c cargo, variable func(Site) (which string, steps int)) {
	for _, site := range f.SitesIn(scope) {
		switch which, steps := variable(site); {
		case which == "key" && len(c.within) > 0 && c.within[0] == anyKey:
			key := c
			key.within = c.within[1:]
			f.fromSite(site, steps, key)
		case which == "value":
			if element, ok := c.each(); ok {
				f.fromSite(site, steps, element)
			}
		}
	}
}

// arrive handles a value that has reached the top of an argument.
func (f follower) arrive(site Site, attribute *hclsyntax.Attribute, c cargo) {
	_, around := site.Argument()
	top, b := site.TopLevel(), f.BlockAround(site)
	isRepetition := b != nil && around == top && (attribute.Name == "count" || attribute.Name == "for_each")
	if f.meets != nil && (isRepetition || top.Type == "output" && attribute.Name == "value") {
		f.meets(site, b, c)
	}
	switch {
	case top.Type == "locals":
		f.fromReferences(ToLocal, attribute.Name, c)
	case b == nil:
	case attribute.Name == "for_each" && around == top:
		c.perInstance = true
		f.intoLoop(top.Body.SrcRange, c, func(s Site) (string, int) {
			if s.Kind != ToInstance {
				return "", 0
			}
			return strings.TrimPrefix(s.Name, "each."), 0
		})
	case attribute.Name == "for_each":
		f.intoLoop(around.Body.SrcRange, c, func(s Site) (string, int) {
			if s.Kind != ToLoop || s.Name != IteratorOf(around) || len(s.Steps) == 0 {
				return "", 0
			}
			return stepsIn(s.Steps)[0], 1
		})
	case isMetaArgument(site), b.Type == "data" && f.meets != nil:
	case b.Type == "data":
		f.fromReferences(ToBlock, b.Address, c.limited(c.role))
	default:
		f.intoBlock(site, b, c)
	}
}

func (f follower) intoBlock(site Site, b *config.Block, c cargo) {
	nested, name := blocksAround(site), ""
	if name, _ = site.Argument(); c.block == nil {
		c.block, c.argument, c.at = b, append(nested, name)[0], site.SrcRange
	} else {
		// Inside a module that was called, the family's own conditions say nothing.
		c.conditional = c.conditional || b.Argument("count") != nil || b.Argument("for_each") != nil
	}
	if child := f.child(b); child != nil && !f.staysInModule && child.Variables[name] != nil {
		c.masked = c.masked || isDeclared(child.Variables[name], "sensitive")
		f.Module = child
		f.fromReferences(ToVariable, name, c)
		return
	}
	c.role, c.masked = min(c.role, roleOf(b, nested, name)), c.masked || isSecretArgument(b, name)
	c.conditional = c.conditional || b.Type == "module" || ignoresChanges(b, append(nested, name)[0])
	*f.flows = append(*f.flows, c.flow)
}
