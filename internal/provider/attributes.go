package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// stateVersion is the version of every resource's schema. Raising it needs an
// upgrader, and a new fixture beside testdata/state/v1.tfstate.
const stateVersion = 1

var (
	keysAttribute = schema.ListAttribute{
		Required: true, ElementType: types.StringType,
		MarkdownDescription: "The keys, as from `stable_keys`. Each must be known at plan time, and appear once.",
	}
	renamedAttribute = schema.MapAttribute{
		Optional: true, ElementType: types.StringType,
		MarkdownDescription: "Old key => new key. The new key keeps what the old key had. " +
			"An entry is harmless when left in place.",
	}
)
