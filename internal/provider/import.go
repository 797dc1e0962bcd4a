package provider

import (
	"context"
	"encoding/json"
	"errors"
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

func (r importable[V]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	keys, entries, err := parseImportID[V](req.ID, r.entry)
	if err == nil && r.validate != nil {
		err = r.validate(entries)
	}
	if err != nil {
		resp.Diagnostics.AddError("Invalid import ID", fmt.Sprintf(
			"%s\n\nThe ID is a JSON object that gives each key %s, such as %s. In an import block, write it with jsonencode.", err, r.entry, r.example))
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("keys"), keys)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(r.result), entries)...)
}

// parseImportID reads token by token, because decoding into a map would let a
// repeated key overwrite the first.
func parseImportID[V any](id, entry string) ([]string, map[string]V, error) {
	decoder := json.NewDecoder(strings.NewReader(id))
	if opening, _ := decoder.Token(); opening != json.Delim('{') || !json.Valid([]byte(id)) {
		return nil, nil, errors.New("The ID is not a JSON object.")
	}
	keys, entries := []string{}, map[string]V{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, nil, err
		}
		key := cty.NormalizeString(fmt.Sprint(token))
		var value *V
		if decoder.Decode(&value) != nil || value == nil {
			return nil, nil, fmt.Errorf("The value for %s is not %s.", message.Quote(key), entry)
		}
		if _, repeated := entries[key]; repeated {
			return nil, nil, fmt.Errorf("The key %s appears twice.", message.Quote(key))
		}
		keys, entries[key] = append(keys, key), *value
	}
	return keys, entries, nil
}
