package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
)

var mergeFunction = function{
	summary: "Join maps without losing an entry",
	description: "Returns the entries of all the maps. " +
		"Where the built-in `merge` lets a later map overwrite an earlier one, " +
		"this fails the plan and names the key and both arguments. Keys are compared exactly.",
	variadic: &parameter{"maps", "Maps or objects. A null is skipped."},
	returns:  cty.DynamicPseudoType,
	run:      keys.Merge,
}
