package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const onDoubtVariable = "KEYED_ON_DOUBT"

// An onDoubt is what a keyed_count does with a doubt. It is empty if it is not set.
type onDoubt string

const byPosition onDoubt = "position"

func parseOnDoubt(source, text string) (onDoubt, error) {
	if text != "error" && onDoubt(text) != byPosition {
		return "", message.Error(source+` is neither "error" nor "position".`, "Correct it, or leave it out.")
	}
	return onDoubt(text), nil
}

// wayThrough says how to get past a doubt, given the resource's own setting. The reader
// may not be able to edit the resource.
func (d onDoubt) wayThrough() string {
	const destroy = " To destroy everything, pass -refresh=false."
	if d != "" {
		return `To go on, and pair what is in doubt in order as count would, set on_doubt = "position".` + destroy
	}
	return "To go on, and pair what is in doubt in order as count would, plan and apply with " + onDoubtVariable +
		`=position in the environment, or with on_doubt = "position" in the provider block or this resource.` + destroy
}

// record returns the planned on_doubt of a resource that sets none, given the provider's.
// It is "position" from
// when the provider's setting settles a doubt until the keys next change, so that check
// does not take that guess for knowledge. While arguments are unknown, so is the doubt.
func (d onDoubt) record(stored cty.Value, known, doubted, keysChange bool) cty.Value {
	switch {
	case !known && (d == byPosition || !stored.IsNull()):
		return cty.UnknownVal(cty.String)
	case doubted:
		return cty.StringVal(string(byPosition))
	case keysChange:
		return cty.NullVal(cty.String)
	default:
		return stored
	}
}
