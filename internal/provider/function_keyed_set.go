package provider

import (
	"github.com/zclconf/go-cty/cty"
	ctyfunction "github.com/zclconf/go-cty/cty/function"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

var (
	itemsParameter = parameter{"items",
		"A list, tuple or set, or a map or object, which keeps its own keys unless `key` is given."}
	// The spec is variadic because the protocol has no optional parameters.
	specParameter = parameter{"spec",
		"At most one: a path such as `\"name\"`, a list of paths, or an object of [options](../guides/keys.md#options)."}
)

var keyedSetFunction = function{
	summary: "Key a collection for for_each, with checks",
	description: "Returns an object of key => item, with the items untouched. " +
		"A key that is missing, empty or shared by two items fails the plan, " +
		"and the error gives the position of each such item.",
	parameters: []parameter{itemsParameter},
	variadic:   &specParameter,
	returns:    cty.DynamicPseudoType,
	run:        keyedBy(keys.Keyed.Map),
}

// keyedBy makes a function of (items, spec?) that returns one view of the
// keyed items.
func keyedBy(view func(keys.Keyed) cty.Value) func([]cty.Value) (cty.Value, error) {
	return func(arguments []cty.Value) (cty.Value, error) {
		if len(arguments) > 2 {
			return cty.NilVal, ctyfunction.NewArgError(2,
				message.Error("There is more than one spec.", `For a key of several parts, pass one list: ["team", "name"].`))
		}
		given := cty.NullVal(cty.DynamicPseudoType)
		if len(arguments) == 2 {
			given = arguments[1]
		}
		spec, err := keys.ParseSpec(given)
		if err != nil {
			return cty.NilVal, err
		}
		keyed, err := keys.Collection(arguments[0], spec)
		if err != nil {
			return cty.NilVal, err
		}
		return view(keyed), nil
	}
}
