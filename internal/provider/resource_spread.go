package provider

import (
	"fmt"
	"math"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

var spreadSchema = schema.Schema{
	Version: stateVersion,
	MarkdownDescription: "Gives each key a target that it keeps, and balances new keys between the targets: " +
		"zones, subnets, shards or addresses in a pool.",
	Attributes: map[string]schema.Attribute{
		"keys": keysAttribute,
		"targets": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "Where keys can go. A new key goes to the emptiest, and to the first listed on a tie.",
		},
		"capacity": schema.NumberAttribute{
			Optional: true, MarkdownDescription: "The most keys that one target may hold. By default there is no limit.",
		},
		"pins": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key => the target it must have. A key stays there after its pin is removed.",
		},
		"renamed": renamedAttribute,
		"assignments": schema.MapAttribute{
			Computed: true, ElementType: types.StringType, MarkdownDescription: "Key => target.",
		},
	},
}

func newSpreadResource() resource.Resource {
	return importable[string]{
		ledgerResource: ledgerResource{
			name: "spread", schema: spreadSchema, result: "assignments", checkEntries: entryForEachKey,
			alwaysSet: "targets", refusal: "Cannot place the keys", plan: planSpread,
		},
		entry:   "a target, as a string",
		example: `{"web":"zone-a","db":"zone-b"}`,
	}
}

func planSpread(c change) (outcome, error) {
	previous := ledger.Spread(readMap(c.prior, "assignments", asText))
	request := ledger.SpreadRequest{
		Keys:           readList(c.wanted, "keys", asText),
		TargetsUnknown: !c.wanted.get("targets").IsKnown(),
		Capacity:       c.wanted.integer("capacity", math.MaxInt64),
		Pins:           readMap(c.wanted, "pins", asMaybe),
		Renames:        c.renames(),
	}
	if !request.TargetsUnknown {
		request.Targets = readList(c.wanted, "targets", asMaybe)
	}
	if err := c.err(); err != nil {
		return outcome{}, err
	}
	next, err := previous.Next(request)
	out := outcome{result: mapOf(next.Assignments, cty.String, maybeValue)}
	if n := len(next.Displaced); n > 0 {
		out.warn("Keys move to another target",
			fmt.Sprintf(
				"%s %s on a target that is no longer listed, or not known yet. Whatever depends on %s may be replaced.\n\n"+
					"To choose where a key goes, pin it.",
				message.List(message.QuoteAll(next.Displaced)), message.Plural(n, "is",
					"are"), message.Plural(n, "its assignment", "their assignments")))
	}
	return out, err
}
