package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
)

var expandFunction = function{
	summary: "Key nested or crossed collections",
	description: "Returns an object with one row for each leaf. A row's key is its levels' keys joined, " +
		"and the row holds each level's item as `<as>` and that item's own key as `<as>_key`.",
	parameters: []parameter{
		{"level", "An object with `as`, `items` and any of the [options](../guides/keys.md#options)."},
	},
	variadic: &parameter{"levels", "Further levels. Each has either `items`, which are crossed with the rows so far, " +
		"or `from`, a path into an earlier level such as `\"network.subnets\"`."},
	returns: cty.DynamicPseudoType,
	run:     keys.Expand,
}

var expandKeysFunction = function{
	summary: "List the keys of expand's rows, in order",
	description: "Returns the keys that `expand` gives for the same levels, in the order of the lists. " +
		"The result of `expand` is sorted by key, so use this for the `keys` of this provider's resources.",
	parameters: expandFunction.parameters,
	variadic:   expandFunction.variadic,
	returns:    cty.List(cty.String),
	run:        keys.ExpandKeys,
}
