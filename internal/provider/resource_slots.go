package provider

import (
	"cmp"
	"fmt"
	"math"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

var slotsSchema = schema.Schema{
	Version: stateVersion,
	MarkdownDescription: "Gives each key a number that it keeps, for priorities, VLANs, ports and names. " +
		"The numbers are known at plan time.",
	Attributes: map[string]schema.Attribute{
		"keys": keysAttribute,
		"min": schema.NumberAttribute{
			Optional: true, Computed: true, Default: numberdefault.StaticBigFloat(big.NewFloat(0)),
			MarkdownDescription: "The lowest number. Defaults to 0.",
		},
		"max": schema.NumberAttribute{
			Optional: true, MarkdownDescription: "The highest number. By default there is no limit.",
		},
		"step": schema.NumberAttribute{
			Optional: true, Computed: true, Default: numberdefault.StaticBigFloat(big.NewFloat(1)),
			MarkdownDescription: "The distance between the numbers handed out, counting from `min`. Defaults to 1.",
		},
		"reserved": schema.ListAttribute{
			Optional: true, ElementType: types.NumberType,
			MarkdownDescription: "Numbers that no key may hold.",
		},
		"pins": schema.MapAttribute{
			Optional: true, ElementType: types.NumberType,
			MarkdownDescription: "Key => the number it must have, which may lie between steps. " +
				"A key keeps its number after its pin is removed.",
		},
		"ordered": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Whether the numbers must ascend in the order of `keys`, as the priorities of rules do. " +
				"Defaults to false.",
		},
		"renamed": renamedAttribute,
		"slots":   schema.MapAttribute{Computed: true, ElementType: types.Int64Type, MarkdownDescription: "Key => number."},
	},
}

func newSlotsResource() resource.Resource {
	return importable[int64]{
		ledgerResource: ledgerResource{
			name: "slots", schema: slotsSchema, result: "slots", checkEntries: entryForEachKey,
			alwaysSet: "step", refusal: "Cannot number the keys", plan: planSlots,
		},
		entry:    "a whole number",
		example:  `{"web":0,"db":3}`,
		validate: func(held map[string]int64) error { return ledger.Slots{Held: held}.Validate() },
	}
}

func planSlots(c change) (outcome, error) {
	previous := ledger.Slots{Held: readMap(c.prior, "slots", asInteger), Freed: c.memory.Freed}
	request := ledger.SlotsRequest{
		Keys:     readList(c.wanted, "keys", asText),
		Min:      c.wanted.integer("min", 0),
		Max:      c.wanted.integer("max", math.MaxInt64),
		Step:     c.wanted.integer("step", 1),
		Reserved: readList(c.wanted, "reserved", asInteger),
		Pins:     readMap(c.wanted, "pins", asInteger),
		Renames:  c.renames(),
		Ordered:  c.wanted.flag("ordered"),
	}
	if err := cmp.Or(c.err(), corrupt(previous.Validate())); err != nil {
		return outcome{}, err
	}
	next, err := previous.Next(request)
	out := outcome{result: mapOf(next.Held, cty.Number, cty.NumberIntVal), memory: memory{Freed: next.Freed}}
	if n := len(next.Renumbered); n > 0 {
		out.warn("Keys are renumbered",
			fmt.Sprintf("To keep the numbers in the order of the keys, %s %s. Whatever uses %s may be replaced.",
				message.List(message.QuoteAll(next.Renumbered)), message.Plural(n,
					"gets a new number", "get new numbers"), message.Plural(n, "it", "them")))
	}
	return out, err
}
