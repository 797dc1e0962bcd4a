package provider

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

var subnetsSchema = schema.Schema{
	Version: stateVersion,
	MarkdownDescription: "Gives each key an address range that it keeps. " +
		"The ranges may be of mixed sizes, IPv4 or IPv6, and never overlap.",
	Attributes: map[string]schema.Attribute{
		"keys": keysAttribute,
		"within": schema.ListAttribute{
			Required: true, ElementType: types.StringType,
			MarkdownDescription: "The CIDRs to take ranges from, in order. They may be unknown at plan time.",
		},
		"prefix_length": schema.NumberAttribute{
			Optional: true, MarkdownDescription: "The size of each range, such as 24 for a /24.",
		},
		"prefix_lengths": schema.MapAttribute{
			Optional: true, ElementType: types.NumberType,
			MarkdownDescription: "Key => prefix length, for the keys that differ from `prefix_length`.",
		},
		"reserved": schema.ListAttribute{
			Optional: true, ElementType: types.StringType, MarkdownDescription: "CIDRs that no key's range may overlap.",
		},
		"pins": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Key => the CIDR it must have. A key stays at that address after its pin is removed.",
		},
		"renamed": renamedAttribute,
		"cidrs": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "Key => CIDR. The keys are always known at plan time.",
		},
	},
}

func newSubnetsResource() resource.Resource {
	return importable[string]{
		ledgerResource: ledgerResource{
			name: "subnets", schema: subnetsSchema, result: "cidrs", checkEntries: entryForEachKey, alwaysSet: "within",
			refusal: "Cannot give the keys address ranges", plan: planSubnets,
		},
		entry:    "a CIDR",
		example:  `{"web":"10.0.0.0/24","db":"10.0.4.0/22"}`,
		validate: func(cidrs map[string]string) error { _, err := readSubnets(cidrs); return err },
	}
}

func readSubnets(cidrs map[string]string) (ledger.Subnets, error) {
	var problems message.Problems
	subnets := ledger.Subnets{Held: make(map[string]netip.Prefix, len(cidrs))}
	for _, key := range slices.Sorted(maps.Keys(cidrs)) {
		subnets.Held[key], _ = ledger.ParseCIDR(cidrs[key], "The range of "+message.Quote(key), &problems)
	}
	if err := problems.Err(); err != nil {
		return subnets, err
	}
	return subnets, subnets.Validate()
}

// readMaybes reads a list that may be unknown as a whole.
func readMaybes(r *reader, name string) []ledger.Maybe {
	if !r.get(name).IsKnown() {
		return []ledger.Maybe{{}}
	}
	return readList(r, name, asMaybe)
}

func planSubnets(c change) (outcome, error) {
	previous, damaged := readSubnets(readMap(c.prior, "cidrs", asText))
	request := ledger.SubnetsRequest{
		Keys:     readList(c.wanted, "keys", asText),
		Within:   readMaybes(c.wanted, "within"),
		Reserved: readMaybes(c.wanted, "reserved"),
		Lengths:  readMap(c.wanted, "prefix_lengths", asInteger),
		Pins:     readMap(c.wanted, "pins", asMaybe),
		Renames:  c.renames(),
	}
	if !c.wanted.get("prefix_length").IsNull() {
		request.Length = new(c.wanted.integer("prefix_length", 0))
	}
	if err := cmp.Or(c.err(), corrupt(damaged)); err != nil {
		return outcome{}, err
	}
	previous.Freed = c.memory.FreedRanges
	next, err := previous.Next(request)
	out := outcome{memory: memory{FreedRanges: next.Freed},
		result: mapOf(next.Held, cty.String, func(p netip.Prefix) cty.Value {
			return maybeValue(ledger.Maybe{Text: p.String(), Known: p.IsValid()})
		})}
	const consequence = "Whatever has those addresses will be replaced.\n\nTo choose where a key goes, pin it."
	if len(next.Displaced) > 0 {
		out.warn("Keys move to another range", fmt.Sprintf("The CIDR that held %s is no longer in within. %s",
			message.List(message.QuoteAll(next.Displaced)), consequence))
	}
	if len(next.Outgrown) > 0 {
		out.warn("Keys move to another range", fmt.Sprintf("There is no room for %s to grow in place. %s",
			message.List(message.QuoteAll(next.Outgrown)), consequence))
	}
	return out, err
}
