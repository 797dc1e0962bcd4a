package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const keySuffix = "_key"

var levelOptionNames = slices.Concat([]string{"as", "items", "from", "required", "omit"}, optionNames)

// A level is one argument of expand.
type level struct {
	name string
	spec Spec
	// A level has either items, or a parent level and a path into its items.
	items  cty.Value
	parent *level
	from   path
	// source is from as it was written.
	source string
	// required makes a parent with nothing at from an error.
	required bool
	omit     []path

	// nodes holds the level's items, under whichever parent.
	nodes []*node
}

// parseLevel reads the level that follows the earlier ones. It returns nil if
// the level has a problem, or if its shape is not known yet.
func parseLevel(v cty.Value, earlier []*level, problems *message.Problems) *level {
	place := fmt.Sprintf("level %d", len(earlier)+1)
	if !v.IsKnown() {
		return nil
	}
	if !hasMembers(v) {
		problems.Add(fmt.Sprintf("%s is %s.", place, describe(v)),
			`Pass an object such as { as = "network", items = var.networks, key = "name" }.`)
		return nil
	}
	before := problems.Len()
	given := options{values: v.AsValueMap(), prefix: place + ": ", problems: problems}
	given.refuseOthers(levelOptionNames)
	l := &level{spec: given.spec(), items: given.values["items"]}
	l.readName(&given, earlier)
	linked := l.readSource(&given, earlier)
	l.readExtras(&given)
	if !linked || given.unknown["as"] || given.unknown["omit"] || problems.Len() > before {
		return nil
	}
	return l
}

func (l *level) readExtras(given *options) {
	if l.required = given.flag("required"); l.required && !given.isSet("from") {
		given.problems.Add(given.prefix+"required is set, but from is not.",
			"It says that every parent must have the collection that from names. Remove it from this level.")
	}
	if omit := given.values["omit"]; !given.isSet("omit") ||
		!omit.IsKnown() || !isGroup(omit.Type()) || omit.LengthInt() > 0 {
		l.omit = given.paths("omit")
	}
}

func (l *level) readName(given *options, earlier []*level) {
	const wanted = `a name for the level's item in each row, such as "subnet"`
	name, ok := given.text("as")
	l.name = name
	switch {
	case !given.isSet("as"):
		given.refuse("as", "missing", wanted)
	case ok && !hclsyntax.ValidIdentifier(name):
		given.refuse("as", "not a valid identifier", wanted)
	}
	for i, other := range earlier {
		if other != nil && (name == other.name || name == other.name+keySuffix || name+keySuffix == other.name) {
			given.problems.Add(
				fmt.Sprintf("%sas is %s, which would share an attribute of each row with level %d, %s.",
					given.prefix, message.Quote(name), i+1, message.Quote(other.name)),
				"Give each level its own name. A row holds <as> and <as>_key for each.")
		}
	}
}

// readSource reports whether it could tell where the level's items come from.
func (l *level) readSource(given *options, earlier []*level) bool {
	const remedy = "Give items to cross a collection with the rows so far, or from to go into an earlier level."
	source, hasFrom := given.text("from")
	_, hasItems := given.values["items"]
	switch {
	case given.isSet("from") && !hasFrom:
		return false
	case hasFrom && given.isSet("items") && l.items.IsKnown():
		given.problems.Add(given.prefix+"items and from are both set.", remedy)
		return false
	case !hasFrom && !hasItems:
		given.problems.Add(given.prefix+"neither items nor from is set.", remedy)
		return false
	case !hasFrom:
		return true
	}
	name, rest := source, ""
	if end := strings.IndexAny(source, ".["); end >= 0 {
		name, rest = source[:end], source[end:]
	}
	var names []string
	for _, other := range earlier {
		if other != nil && other.name == name {
			l.parent, l.source = other, source
			if rest != "" {
				l.from = parsePath(strings.TrimPrefix(rest, "."))
			}
			return true
		} else if other != nil {
			names = append(names, other.name)
		}
	}
	if !slices.Contains(earlier, nil) {
		given.problems.Add(
			fmt.Sprintf("%sfrom starts with %s, which is not an earlier level.%s",
				given.prefix, message.Quote(name), message.DidYouMean(name, names)),
			`Start it with the as of an earlier level, as in "network.subnets".`)
	}
	return false
}
