// Package provider presents the engines to Terraform and OpenTofu.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

var functions = map[string]function{
	"keyed_set":    keyedSetFunction,
	"stable_keys":  stableKeysFunction,
	"expand":       expandFunction,
	"expand_keys":  expandKeysFunction,
	"merge":        mergeFunction,
	"moved_blocks": movedBlocksFunction,
}

type keyedProvider struct{ version string }

func (p keyedProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "keyed", p.version
}

func (keyedProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Safe keyed collections: editing one item changes that item and nothing else, or the plan stops and says why.",
	}
}

func (keyedProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

// DataSources is empty because server answers for the data source.
func (keyedProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (keyedProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{newSlotsResource, newSubnetsResource, newSpreadResource, newGuardResource, newHandlesResource}
}
