package provider

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
)

var handlesSchema = schema.Schema{
	Version: stateVersion,
	MarkdownDescription: "Lets `for_each` iterate over IDs that are known only after apply. " +
		"Deleting one ID leaves the other instances alone.",
	Attributes: map[string]schema.Attribute{
		"values": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "Distinct values. Any of them may be unknown at plan time, but not how many there are.",
		},
		"map": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "Handle => value. The handles, `\"0\"`, `\"1\"` and so on, are always known. " +
				"The values are not marked sensitive.",
		},
	},
}

func newHandlesResource() resource.Resource {
	return ledgerResource{
		name: "handles", schema: handlesSchema, result: "map", checkEntries: entryForEachValue,
		refusal: "Cannot give the values handles", plan: planHandles,
	}
}

func planHandles(c change) (outcome, error) {
	if !c.wanted.get("values").IsKnown() {
		return outcome{}, unknownLength("values")
	}
	previous, values := ledger.Handles(readMap(c.prior, "map", asText)), readList(c.wanted, "values", asMaybe)
	if err := cmp.Or(c.err(), corrupt(previous.Validate())); err != nil {
		return outcome{}, err
	}
	next, err := previous.Next(values)
	return outcome{result: mapOf(next, cty.String, maybeValue)}, err
}
