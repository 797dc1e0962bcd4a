package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

var movedBlocksFunction = function{
	summary: "Write the moved blocks that give instances new keys",
	description: "Returns the text of one `moved` block for each instance, to save in a `.tf` file. " +
		"It does not see the state, so a mistake in `keys` gives a wrong move. " +
		"The `migrate` command works from a real plan instead.",
	parameters: []parameter{
		{"address", "The resource or module call, such as `\"aws_iam_user.this\"`."},
		{"keys", "A list, in which index `i` moves to `keys[i]`, or a map of old key => new key."},
	},
	returns: cty.String,
	run:     func(arguments []cty.Value) (cty.Value, error) { return address.MovedBlocks(arguments[0], arguments[1]) },
}
