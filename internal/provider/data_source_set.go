package provider

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
)

const setDataSource = "keyed_set"

type field struct {
	of          cty.Type
	description string
}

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
	"keep":         {cty.List(cty.String), "Paths to copy into `map`, or `[\"*\"]` for whole items. What is copied is no longer marked sensitive."},
}

var setResults = map[string]field{
	"keys":      {cty.List(cty.String), "One key for each item, in the items' order."},
	"positions": {cty.Map(cty.Number), "Key => index of the first item with that key."},
	"map":       {cty.DynamicPseudoType, "Key => item, cut down to what the key is built from and what `keep` names."},
}

func setSchema() *tfprotov6.Schema {
	block := &tfprotov6.SchemaBlock{
		Description:     "The keys and checks of the `keyed_set` function, for CLIs without provider functions and for scanners that cannot parse them.",
		DescriptionKind: tfprotov6.StringKindMarkdown,
	}
	fields := maps.Clone(setArguments)
	maps.Copy(fields, setResults)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		_, computed := setResults[name]
		block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{
			Name: name, Type: protocolType(fields[name].of),
			Description: fields[name].description, DescriptionKind: tfprotov6.StringKindMarkdown,
			Required: name == "items", Optional: name != "items" && !computed, Computed: computed,
		})
	}
	return &tfprotov6.Schema{Block: block}
}

// validateSet checks a configuration, which may hold unknown values.
func validateSet(config *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	return setDiagnostics(withoutPanic(func() error {
		_, _, err := computeSet(config)
		return err
	}))
}

// readSet returns the data source's state: its configuration, with the results
// filled in.
func readSet(config *tfprotov6.DynamicValue) (state *tfprotov6.DynamicValue, _ []*tfprotov6.Diagnostic) {
	err := withoutPanic(func() error {
		attributes, results, err := computeSet(config)
		if err != nil {
			return err
		}
		for name, result := range results {
			if attributes[name], err = encode(result, setResults[name].of); err != nil {
				return err
			}
		}
		packed, err := msgpack.Marshal(attributes)
		state = &tfprotov6.DynamicValue{MsgPack: packed}
		return err
	})
	return state, setDiagnostics(err)
}

func setDiagnostics(err error) []*tfprotov6.Diagnostic {
	if err == nil {
		return nil
	}
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Cannot key the items", Detail: err.Error()}}
}

// computeSet returns the configuration's attributes as they came, and the results.
func computeSet(config *tfprotov6.DynamicValue) (attributes map[string]msgpack.RawMessage, results map[string]cty.Value, err error) {
	if msgpack.Unmarshal(config.MsgPack, &attributes) != nil {
		return nil, nil, errUndecodable
	}
	arguments := map[string]cty.Value{}
	for name, f := range setArguments {
		// The library reads a null as no bytes at all.
		if len(attributes[name]) == 0 {
			arguments[name] = cty.NullVal(f.of)
		} else if arguments[name], err = decode(attributes[name], f.of); err != nil {
			return nil, nil, err
		}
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
