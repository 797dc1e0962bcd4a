package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
)

const cannotKey = "Cannot key the items"

type setDataSource struct{}

var _ datasource.DataSourceWithValidateConfig = setDataSource{}

func (setDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_set"
}

func (setDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "The keys and checks of the `keyed_set` function, for CLIs without provider functions and for scanners that cannot parse them.",
		Attributes: map[string]schema.Attribute{
			"items":        schema.DynamicAttribute{Required: true, MarkdownDescription: itemsParameter.description},
			"key":          schema.DynamicAttribute{Optional: true, MarkdownDescription: "A path such as `\"name\"`, or a list of paths."},
			"separator":    text("Goes between the parts of a key. Defaults to `\"/\"`."),
			"escape":       schema.BoolAttribute{Optional: true, MarkdownDescription: "Percent-encode `%`, `,` and the separator inside parts."},
			"if_null":      text("Text for a null or absent part, which is otherwise an error."),
			"case":         text("`\"unique\"` (the default), `\"lower\"` or `\"sensitive\"`."),
			"whitespace":   text("`\"error\"` (the default), `\"trim\"` or `\"keep\"`."),
			"on_duplicate": text("`\"error\"` (the default) or `\"merge_identical\"`."),
			"pattern":      text("An RE2 expression that every whole key must match."),
			"hash":         schema.NumberAttribute{Optional: true, MarkdownDescription: "Make each key this many hex digits, 8 to 64, of a hash of its parts."},
			"keep": schema.ListAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "Paths to copy into `map`, or `[\"*\"]` for whole items. What is copied is no longer marked sensitive.",
			},
			"keys":      schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "One key for each item, in the items' order."},
			"positions": schema.MapAttribute{Computed: true, ElementType: types.Int64Type, MarkdownDescription: "Key => index of the first item with that key."},
			"map":       schema.DynamicAttribute{Computed: true, MarkdownDescription: "Key => item, cut down to what the key is built from and what `keep` names."},
		},
	}
}

// ValidateConfig checks the known items, which Read cannot do for a plan: one
// unknown value defers it until apply.
func (setDataSource) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	err := withoutPanic(func() error {
		_, err := setResults(req.Config.Raw)
		return err
	})
	if err != nil {
		resp.Diagnostics.AddError(cannotKey, err.Error())
	}
}

func (setDataSource) Read(_ context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	err := withoutPanic(func() error {
		results, err := setResults(req.Config.Raw)
		if err != nil {
			return err
		}
		resp.State.Raw, err = withAttributes(req.Config.Raw, results)
		return err
	})
	if err != nil {
		resp.Diagnostics.AddError(cannotKey, err.Error())
	}
}

// setResults computes the data source's attributes from its configuration.
func setResults(config tftypes.Value) (map[string]cty.Value, error) {
	attributes, err := attributesOf(config)
	if err != nil {
		return nil, err
	}
	arguments := map[string]cty.Value{}
	for name, attribute := range attributes {
		if arguments[name], err = fromFramework(attribute); err != nil {
			return nil, err
		}
	}
	spec, err := keys.ParseArguments(arguments)
	if err != nil {
		return nil, err
	}
	keyed, err := keys.Collection(arguments["items"], spec)
	if err != nil {
		return nil, err
	}
	projection, err := keyed.Projection(arguments["keep"])
	return map[string]cty.Value{"keys": keyed.Keys(), "positions": keyed.Positions(), "map": projection}, err
}
