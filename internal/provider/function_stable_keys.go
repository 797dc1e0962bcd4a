package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
)

var stableKeysFunction = function{
	summary: "List the key of each item, with checks",
	description: "Returns one key for each item, in the items' order, with the same keys and checks as `keyed_set`. " +
		"Use it with `zipmap` when items hold sensitive values, and for the `keys` of this provider's resources.",
	parameters: []parameter{itemsParameter},
	variadic:   &specParameter,
	returns:    cty.List(cty.String),
	run:        keyedBy(keys.Keyed.Keys),
}
