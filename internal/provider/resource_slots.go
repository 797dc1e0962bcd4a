package provider

import (
	"cmp"
	"math"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
)

var slotsSchema = schema.Schema{
	Version:             stateVersion,
	MarkdownDescription: "Gives each key a number that it keeps, for `cidrsubnet`, priorities, VLANs and ports. The numbers are known at plan time.",
	Attributes: map[string]schema.Attribute{
		"keys": keysAttribute,
		"min":  schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(0), MarkdownDescription: "The lowest number. Defaults to 0."},
		"max":  schema.Int64Attribute{Optional: true, MarkdownDescription: "The highest number. Without it there is no bound, and no number is ever reused."},
		"step": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1), MarkdownDescription: "The gap between the numbers handed out, counting from `min`. Defaults to 1."},
		"reserved": schema.ListAttribute{
			Optional: true, ElementType: types.Int64Type,
			MarkdownDescription: "Numbers that no key may hold.",
		},
		"pins": schema.MapAttribute{
			Optional: true, ElementType: types.Int64Type,
			MarkdownDescription: "Key => the number it must have, which may lie between steps. A key keeps its number after its pin is removed.",
		},
		"renamed": renamedAttribute,
		"slots":   schema.MapAttribute{Computed: true, ElementType: types.Int64Type, MarkdownDescription: "Key => number."},
	},
}

func newSlotsResource() resource.Resource {
	return importable[int64]{
		ledgerResource: ledgerResource{name: "slots", schema: slotsSchema, result: "slots", entries: entryForEachKey, refusal: "Cannot number the keys", plan: planSlots},
		entry:          "a whole number",
		example:        `{"web":0,"db":3}`,
		validate:       func(held map[string]int64) error { return ledger.Slots{Held: held}.Validate() },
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
	}
	if err := cmp.Or(c.err(), corrupt(previous.Validate())); err != nil {
		return outcome{}, err
	}
	next, err := previous.Next(request)
	return outcome{result: mapOf(next.Held, cty.Number, cty.NumberIntVal), memory: memory{Freed: next.Freed}}, err
}
