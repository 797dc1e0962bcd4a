package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// An importable resource adopts an existing result, given as a JSON object in
// the import ID.
type importable[V any] struct {
	ledgerResource
	// entry describes a value, and example is a whole ID.
	entry, example string
	// validate, if set, may refuse the entries.
	validate func(map[string]V) error
}

var _ resource.ResourceWithImportState = importable[string]{}

func (r importable[V]) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	keys, entries, fault := parseImportID[V](req.ID, r.entry)
	if fault == "" && r.validate != nil {
		if err := r.validate(entries); err != nil {
			fault = err.Error()
		}
	}
	if fault != "" {
		resp.Diagnostics.AddError("Invalid import ID", fmt.Sprintf(
			"%s\n\nThe ID is a JSON object that gives each key %s, such as %s. In an import block, write it with jsonencode.",
			fault, r.entry, r.example))
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("keys"), keys)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(r.result), entries)...)
}

// parseImportID reads token by token, because decoding into a map would let a
// repeated key overwrite the first.
func parseImportID[V any](id, entry string) (keys []string, entries map[string]V, fault string) {
	decoder := json.NewDecoder(strings.NewReader(id))
	if opening, _ := decoder.Token(); opening != json.Delim('{') || !json.Valid([]byte(id)) {
		return nil, nil, "The ID is not a JSON object."
	}
	keys, entries = []string{}, map[string]V{}
	for decoder.More() {
		token, _ := decoder.Token() // The text is valid, so this is a name.
		key := cty.NormalizeString(fmt.Sprint(token))
		var value *V
		if decoder.Decode(&value) != nil || value == nil {
			return nil, nil, fmt.Sprintf("The value for %s is not %s.", message.Quote(key), entry)
		}
		if _, repeated := entries[key]; repeated {
			return nil, nil, fmt.Sprintf("The key %s appears twice.", message.Quote(key))
		}
		keys, entries[key] = append(keys, key), *value
	}
	return keys, entries, ""
}
