package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A ledgerResource lives in state only. It computes one map while planning, so
// that the map can drive for_each, and applying just stores the plan.
type ledgerResource struct {
	name   string
	schema schema.Schema
	// result names the computed map.
	result string
	// checkEntries adds a problem for each entry that the result in the state lacks.
	checkEntries func(prior *reader, result string, problems *message.Problems)
	// alwaysSet names an argument that is null in the state only just after an import.
	// It is empty if the resource cannot be imported.
	alwaysSet string
	// refusal is the summary of the error when plan fails.
	refusal string
	plan    func(change) (outcome, error)
	// destroy, if set, may refuse the resource's destruction.
	destroy func(prior *reader) error
}

// A change is what a plan starts from.
type change struct {
	// prior reads as all null when the resource is being created.
	prior, wanted *reader
	memory        memory
}

// An outcome is what a plan arrives at.
type outcome struct {
	result   cty.Value
	memory   memory
	warnings diag.Diagnostics
}

func (o *outcome) warn(summary, detail string) { o.warnings.AddWarning(summary, detail) }

var _ resource.ResourceWithModifyPlan = ledgerResource{}

func (r ledgerResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.name
}

func (r ledgerResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
}

func (r ledgerResource) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	if err := withoutPanic(func() error { return r.modifyPlan(ctx, req, resp) }); err != nil {
		resp.Diagnostics.AddError(explain(err, r.refusal))
	}
}

func (r ledgerResource) modifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) error {
	prior, err := newReader(req.State.Raw)
	if err != nil {
		return err
	}
	if req.Plan.Raw.IsNull() {
		if r.destroy == nil {
			return nil
		}
		return r.destroy(prior)
	}
	wanted, err := newReader(req.Plan.Raw)
	if err != nil {
		return err
	}
	remembered, err := loadMemory(ctx, req.Private)
	if err != nil {
		return err
	}
	c, creating := change{prior: prior, wanted: wanted}, req.State.Raw.IsNull()
	if !creating {
		c.memory = remembered
		if err := r.checkComplete(prior); err != nil {
			return err
		}
	}
	out, err := r.plan(c)
	if err == nil && !creating && r.alwaysSet != "" && prior.get(r.alwaysSet).IsNull() {
		err = ledger.CheckImported(readList(prior, "keys", asText), readList(wanted, "keys", asText), c.renames())
	}
	if err != nil {
		return err
	}
	resp.Diagnostics.Append(out.warnings...)
	if !creating {
		out.memory.Planned = snapshotOf(out.result)
	} else if err := remembered.Planned.checkReplacement(out.result, r.result); err != nil {
		return err
	}
	resp.Diagnostics.Append(out.memory.store(ctx, resp.Private)...)
	resp.Plan.Raw, err = withAttribute(req.Plan.Raw, r.result, out.result)
	return err
}

func (ledgerResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (ledgerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
	planned, err := loadMemory(ctx, req.Private)
	if err != nil {
		resp.Diagnostics.AddError("Damaged plan", err.Error())
		return
	}
	planned.Planned = nil
	resp.Diagnostics.Append(planned.store(ctx, resp.Private)...)
}

func (ledgerResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (ledgerResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// mapOf makes a map that may be empty.
func mapOf[V any](entries map[string]V, element cty.Type, convert func(V) cty.Value) cty.Value {
	if len(entries) == 0 {
		return cty.MapValEmpty(element)
	}
	values := make(map[string]cty.Value, len(entries))
	for key, entry := range entries {
		values[key] = convert(entry)
	}
	return cty.MapVal(values)
}
