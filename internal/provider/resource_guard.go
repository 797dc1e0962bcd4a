package provider

import (
	"maps"
	"math"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
)

var guardSchema = schema.Schema{
	Version:             stateVersion,
	MarkdownDescription: "Fails a plan that removes a protected key, too many keys at once, or all of them.",
	Attributes: map[string]schema.Attribute{
		"keys": keysAttribute,
		"protect": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Keys that may not be removed. " +
				"A key stays protected until its removal from this list has been applied.",
		},
		"max_removals": schema.NumberAttribute{
			Optional:            true,
			MarkdownDescription: "The most keys that one plan may remove, however many it adds. By default there is no limit.",
		},
		"allow_empty": schema.BoolAttribute{
			Optional: true, Computed: true, Default: booldefault.StaticBool(false),
			MarkdownDescription: "Whether `keys` may become empty. Defaults to false. Starting empty is always allowed.",
		},
		"allow_removal": schema.ListAttribute{
			Optional: true, ElementType: types.StringType, MarkdownDescription: "Keys that are exempt from every rule.",
		},
		"renamed": renamedAttribute,
		"checked": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "Key => key. Use it in `for_each`, so that no plan can reach the instances without " +
				"passing the guard.",
		},
	},
}

func newGuardResource() resource.Resource {
	return ledgerResource{
		name: "guard", schema: guardSchema, result: "checked", checkEntries: entryForEachKey, refusal: "Stopped by the guard",
		plan:    planGuard,
		destroy: func(prior *reader) error { return readGuard(prior).CheckDestroy() },
	}
}

func readGuard(r *reader) ledger.Guard {
	return ledger.Guard{
		Keys:         readList(r, "keys", asText),
		Protect:      readList(r, "protect", asText),
		MaxRemovals:  r.integer("max_removals", math.MaxInt64),
		AllowEmpty:   r.flag("allow_empty"),
		AllowRemoval: readList(r, "allow_removal", asText),
	}
}

func planGuard(c change) (outcome, error) {
	previous, next, renames := readGuard(c.prior), readGuard(c.wanted), c.renames()
	if err := c.err(); err != nil {
		return outcome{}, err
	}
	checked := make(map[string]string, len(next.Keys))
	for _, key := range next.Keys {
		checked[key] = key
	}
	out := outcome{result: mapOf(checked, cty.String, cty.StringVal)}
	if renamed := previous.RenamedProtected(next, renames); len(renamed) > 0 {
		var blocks []address.MovedBlock
		for _, key := range slices.Sorted(maps.Keys(renamed)) {
			instance := func(key string) address.Relative {
				return address.Relative{{Type: "TYPE", Name: "NAME", Key: address.Name(key)}}
			}
			blocks = append(blocks, address.MovedBlock{From: instance(key), To: instance(renamed[key])})
		}
		out.warn("A protected key is renamed",
			"renamed carries the protection to the new key, but not the instances. Each resource that has the old key "+
				"needs a moved block, or its instance is destroyed. terraform-provider-keyed migrate writes them.\n\n"+
				address.Format(blocks))
	}
	return out, previous.Check(next, renames)
}
