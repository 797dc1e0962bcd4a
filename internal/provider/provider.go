// Package provider presents the engines to Terraform and OpenTofu.
package provider

import (
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

var functions = map[string]function{
	"keyed_set":    keyedSetFunction,
	"stable_keys":  stableKeysFunction,
	"expand":       expandFunction,
	"expand_keys":  expandKeysFunction,
	"merge":        mergeFunction,
	"moved_blocks": movedBlocksFunction,
}

type keyedProvider struct {
	version string
	onDoubt *onDoubt
}

func (p keyedProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "keyed", p.version
}

func (keyedProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Safe keyed collections: editing one item changes that item and nothing else, " +
			"or the plan stops and says why.",
		Attributes: map[string]schema.Attribute{"on_doubt": schema.StringAttribute{
			Optional: true,
			MarkdownDescription: "The `on_doubt` of every `keyed_count` that sets none, in any module: " +
				"`\"error\"` (the default) or `\"position\"`. " +
				"The environment variable `" + onDoubtVariable + "` sets it too.",
		}},
	}
}

func (p keyedProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var given types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("on_doubt"), &given)...)
	var err error
	if text := os.Getenv(onDoubtVariable); given.IsNull() && text != "" {
		*p.onDoubt, err = parseOnDoubt(onDoubtVariable, text)
	} else if !given.IsNull() && !given.IsUnknown() {
		*p.onDoubt, err = parseOnDoubt("on_doubt", given.ValueString())
	}
	if err != nil {
		resp.Diagnostics.AddError("Invalid provider configuration", err.Error())
	}
}

// DataSources is empty because server answers for the data source.
func (keyedProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (keyedProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{newSlotsResource, newSubnetsResource,
		newSpreadResource, newGuardResource, newHandlesResource}
}
