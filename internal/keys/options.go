package keys

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// options reads typed settings from an object. A setting that is null, unknown
// or invalid reads as its default; the last two are recorded.
type options struct {
	values   map[string]cty.Value
	prefix   string
	problems *message.Problems
	unknown  map[string]bool
}

func (o *options) refuseOthers(allowed []string) {
	for _, name := range slices.Sorted(maps.Keys(o.values)) {
		if !slices.Contains(allowed, name) {
			o.problems.Add(
				fmt.Sprintf("%s%s is not an option.%s", o.prefix, message.Visible(name), message.DidYouMean(name, allowed)),
				fmt.Sprintf("The options are %s.", message.List(allowed)))
		}
	}
}

func (o *options) isSet(name string) bool {
	v, ok := o.values[name]
	return ok && !v.IsNull()
}

func (o *options) get(name string) (cty.Value, bool) {
	if !o.isSet(name) {
		return cty.NilVal, false
	}
	v := o.values[name]
	if !v.IsWhollyKnown() {
		if o.unknown == nil {
			o.unknown = map[string]bool{}
		}
		o.unknown[name] = true
		return cty.NilVal, false
	}
	return v, true
}

func (o *options) refuse(name, is, wanted string) {
	o.problems.Add(fmt.Sprintf("%s%s is %s.", o.prefix, name, is), fmt.Sprintf("Make it %s.", wanted))
}

func (o *options) converted(name string, t cty.Type, wanted string) (cty.Value, bool) {
	v, ok := o.get(name)
	if !ok {
		return cty.NilVal, false
	}
	if limit.IsTooLongNumber(v) {
		o.refuse(name, "a number with too many digits", wanted)
		return cty.NilVal, false
	}
	result, err := convert.Convert(v, t)
	if err != nil {
		o.refuse(name, describe(v), wanted)
	}
	return result, err == nil
}

func (o *options) text(name string) (string, bool) {
	v, ok := o.converted(name, cty.String, "a string")
	if !ok {
		return "", false
	}
	return v.AsString(), true
}

func (o *options) flag(name string) bool {
	v, ok := o.converted(name, cty.Bool, "true or false")
	return ok && v.True()
}

func (o *options) integer(name string, least, most int) int {
	wanted := fmt.Sprintf("a whole number from %d to %d", least, most)
	v, ok := o.converted(name, cty.Number, wanted)
	if !ok {
		return 0
	}
	var n int
	if gocty.FromCtyValue(v, &n) != nil || n < least || n > most {
		o.refuse(name, "out of range", wanted)
		return 0
	}
	return n
}

// choice returns one of the choices, of which the first is the default.
func (o *options) choice(name string, choices ...string) string {
	chosen, ok := o.text(name)
	if !ok {
		return choices[0]
	}
	if !slices.Contains(choices, chosen) {
		o.problems.Add(
			fmt.Sprintf("%s%s is not one of its choices.%s", o.prefix, name, message.DidYouMean(chosen, choices)),
			fmt.Sprintf("Make it %s.", message.Alternatives(message.QuoteAll(choices))))
		return choices[0]
	}
	return chosen
}

// pattern returns an expression that prefers the longest match, so that a
// match of the whole text is found whenever there is one.
func (o *options) pattern(name string) *regexp.Regexp {
	source, ok := o.text(name)
	if !ok {
		return nil
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		fault := "invalid"
		if cause, ok := errors.AsType[*syntax.Error](err); ok {
			fault += ": " + cause.Code.String()
		}
		o.refuse(name, fault, "a regular expression in RE2 syntax")
		return nil
	}
	expression.Longest()
	return expression
}

func (o *options) paths(name string) []path {
	const wanted = `a path such as "name" or "meta.id", or a list of paths`
	v, ok := o.get(name)
	if !ok {
		return nil
	}
	sources, places := []cty.Value{v}, func(int) string { return name }
	if isGroup(v.Type()) {
		sources, places = v.AsValueSlice(), func(i int) string { return fmt.Sprintf("%s[%d]", name, i) }
	}
	if len(sources) == 0 {
		o.refuse(name, "an empty list", wanted)
	}
	var paths []path
	for i, element := range sources {
		switch source, ok := text(element); {
		case !ok:
			o.refuse(places(i), describe(element), wanted)
		case source == "":
			o.refuse(places(i), "empty", wanted)
		default:
			paths = append(paths, parsePath(source))
		}
	}
	return paths
}
