package keys

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const (
	caseUnique    = "unique"
	caseLower     = "lower"
	caseSensitive = "sensitive"

	whitespaceError = "error"
	whitespaceTrim  = "trim"
	whitespaceKeep  = "keep"

	duplicateError = "error"
	duplicateMerge = "merge_identical"

	shortestHash, longestHash = 8, 64
)

// Spec says how an item becomes a key.
type Spec struct {
	paths        []path
	separator    string
	escape       bool
	ifNull       *string
	letterCase   string
	whitespace   string
	onDuplicate  string
	pattern      *regexp.Regexp
	hash         int
	requireKnown bool

	// unknown holds the options whose values are not known yet. Each is treated as its
	// most lenient value, so a problem that is reported meanwhile is real whatever the
	// value turns out to be.
	unknown map[string]bool
}

// optionNames lists the options of a spec.
var optionNames = []string{
	"key", "separator", "escape", "if_null", "case", "whitespace", "on_duplicate", "pattern", "hash", "require_known",
}

// ParseSpec reads a function's second argument: a path, a list of paths, an
// object of options, or null for the defaults.
func ParseSpec(v cty.Value) (Spec, error) {
	var problems message.Problems
	given := options{prefix: "spec.", problems: &problems}
	switch {
	case hasMembers(v):
		given.values = v.AsValueMap()
		given.refuseOthers(optionNames)
	case !v.IsKnown() || v.IsNull() || v.Type() == cty.String || isGroup(v.Type()):
		given.values = map[string]cty.Value{"key": v}
	default:
		problems.Add(fmt.Sprintf("spec is %s.", describe(v)),
			`Pass a path such as "name", a list of paths, or an object of options.`)
	}
	spec := given.spec()
	if err := problems.Err(); err != nil {
		return Spec{}, function.NewArgError(1, err)
	}
	return spec, nil
}

// ParseArguments reads the options among a block's arguments.
func ParseArguments(arguments map[string]cty.Value) (Spec, error) {
	var problems message.Problems
	given := options{values: arguments, problems: &problems}
	return given.spec(), problems.Err()
}

func (o *options) spec() Spec {
	s := Spec{
		paths:        o.paths("key"),
		separator:    "/",
		escape:       o.flag("escape"),
		letterCase:   o.choice("case", caseUnique, caseLower, caseSensitive),
		whitespace:   o.choice("whitespace", whitespaceError, whitespaceTrim, whitespaceKeep),
		onDuplicate:  o.choice("on_duplicate", duplicateError, duplicateMerge),
		pattern:      o.pattern("pattern"),
		hash:         o.integer("hash", shortestHash, longestHash),
		requireKnown: o.flag("require_known"),
	}
	if separator, ok := o.text("separator"); ok {
		s.separator = separator
	}
	if ifNull, ok := o.text("if_null"); ok {
		s.ifNull = &ifNull
	}
	if s.letterCase == caseLower {
		s.separator = toLower(s.separator)
	}
	o.refuseConflicts(s)
	s.unknown = o.unknown
	s.relaxUnknown()
	return s
}

func (o *options) refuseConflicts(s Spec) {
	if s.escape && strings.Trim(s.separator, escapeAlphabet) == "" {
		o.problems.Add(
			fmt.Sprintf("%sseparator is %s, which escape cannot tell from the text around it.",
				o.prefix, message.Quote(s.separator)),
			`With escape, the separator needs a character other than "%" and the hex digits. Try "/" or "-".`)
	}
	if s.hash != 0 || o.isSet("hash") {
		return
	}
	for _, p := range s.paths {
		if len(p.steps) == 0 {
			o.problems.Add(
				fmt.Sprintf(`%skey is "*", the whole item, which needs hash.`, o.prefix),
				"Add hash = 16, or name the attributes that identify an item.")
		}
	}
}

func (s *Spec) relaxUnknown() {
	if s.unknown["case"] {
		s.letterCase = caseSensitive
	}
	if s.unknown["whitespace"] {
		s.whitespace = whitespaceKeep
	}
	if s.unknown["on_duplicate"] {
		s.onDuplicate = duplicateMerge
	}
	if s.unknown["hash"] {
		s.hash = longestHash
	}
}

// textKnown reports whether all the options that affect a key's text are known.
func (s *Spec) textKnown() bool {
	return !s.unknown["separator"] && !s.unknown["escape"] &&
		!s.unknown["case"] && !s.unknown["whitespace"] && !s.unknown["hash"]
}
