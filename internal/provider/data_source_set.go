package provider

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
)

const setDataSource = "keyed_set"

var setArguments = map[string]field{
	"items":        {cty.DynamicPseudoType, itemsParameter.description},
	"key":          {cty.DynamicPseudoType, "A path such as `\"name\"`, or a list of paths."},
	"separator":    {cty.String, "Goes between the parts of a key. Defaults to `\"/\"`."},
	"escape":       {cty.Bool, "Percent-encode `%`, `,` and the separator inside parts."},
	"if_null":      {cty.String, "Text for a null or absent part, which is otherwise an error."},
	"case":         {cty.String, "`\"unique\"` (the default), `\"lower\"` or `\"sensitive\"`."},
	"whitespace":   {cty.String, "`\"error\"` (the default), `\"trim\"` or `\"keep\"`."},
	"on_duplicate": {cty.String, "`\"error\"` (the default) or `\"merge_identical\"`."},
	"pattern":      {cty.String, "An RE2 expression that every whole key must match."},
	"hash":         {cty.Number, "Make each key this many hex digits, 8 to 64, of a hash of its parts."},
	"keep": {cty.List(cty.String),
		"Paths to copy into `map`, or `[\"*\"]` for whole items. What is copied is no longer marked sensitive."},
}

var setResults = map[string]field{
	"keys":      {cty.List(cty.String), "One key for each item, in the items' order."},
	"positions": {cty.Map(cty.Number), "Key => index of the first item with that key."},
	"map":       {cty.DynamicPseudoType, "Key => item, cut down to what the key is built from and what `keep` names."},
}

var setSchema = protocolSchema{
	description: "The keys and checks of the `keyed_set` function, for CLIs without provider functions and for scanners " +
		"that cannot parse them.",
	arguments: setArguments, results: setResults,
}

const setRefusal = "Cannot key the items"

// validateSet checks a configuration, which may hold unknown values.
func validateSet(config *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	return diagnose(setRefusal, func() error {
		_, _, err := computeSet(config)
		return err
	})
}

// readSet returns the data source's state: its configuration, with the results
// filled in.
func readSet(config *tfprotov6.DynamicValue) (state *tfprotov6.DynamicValue, diagnostics []*tfprotov6.Diagnostic) {
	var showsItems bool
	diagnostics = diagnose(setRefusal, func() error {
		attributes, results, err := computeSet(config)
		if err == nil {
			state, err = setSchema.pack(attributes, results)
			showsItems = hashesWholeItems(attributes)
		}
		return err
	})
	if showsItems {
		diagnostics = append(diagnostics, warning("map shows whole items, unmasked",
			`With key = "*", map holds every item in full, and nothing in it is marked sensitive. `+
				"hash hides the items only in the keys.\n\n"+
				`If the items hold secrets, use keys or positions and not map. To silence this warning, set keep = ["*"].`))
	}
	return state, diagnostics
}

func hashesWholeItems(attributes packedObject) bool {
	arguments, err := setSchema.decode(attributes, "hash", "key", "keep")
	if err != nil || arguments["hash"].IsNull() || arguments["key"].IsNull() ||
		!arguments["keep"].IsNull() && arguments["keep"].LengthInt() > 0 {
		return false
	}
	paths := []cty.Value{arguments["key"]}
	if paths[0].CanIterateElements() {
		paths = paths[0].AsValueSlice()
	}
	return slices.ContainsFunc(paths, cty.StringVal("*").RawEquals)
}

// computeSet returns the configuration's attributes as they came, and the results.
func computeSet(config *tfprotov6.DynamicValue) (attributes packedObject, results map[string]cty.Value, err error) {
	if attributes, err = unpack(config); err != nil {
		return nil, nil, err
	}
	arguments, err := setSchema.decode(attributes, slices.Collect(maps.Keys(setArguments))...)
	if err != nil {
		return nil, nil, err
	}
	spec, err := keys.ParseArguments(arguments)
	if err != nil {
		return nil, nil, err
	}
	keyed, err := keys.Collection(arguments["items"], spec)
	if err != nil {
		return nil, nil, err
	}
	projection, err := keyed.Projection(arguments["keep"])
	return attributes, map[string]cty.Value{"keys": keyed.Keys(), "positions": keyed.Positions(), "map": projection}, err
}
