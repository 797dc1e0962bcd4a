package provider

import (
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

func TestItemsOfUnknownLengthAreDeferredIfTheCLIAllowsThat(t *testing.T) {
	config, err := countSchema.pack(packedObject{}, map[string]cty.Value{"items": cty.DynamicVal})
	if err != nil {
		t.Fatal(err)
	}
	for _, allowed := range []bool{false, true} {
		var resp tfprotov6.PlanResourceChangeResponse
		err := planCount("", &tfprotov6.PlanResourceChangeRequest{
			Config: config, PriorState: &tfprotov6.DynamicValue{MsgPack: []byte{0xc0}}, // That is null.
			ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{DeferralAllowed: allowed},
		}, &resp)
		if errors.Is(err, errUnknownItems) == allowed || (resp.Deferred != nil) != allowed {
			t.Errorf("allowed %t: got %v, %v", allowed, err, resp.Deferred)
		}
	}
}
