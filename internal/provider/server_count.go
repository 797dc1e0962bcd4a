package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// These methods answer for keyed_count, and pass the other resources on to the
// framework.

func (s *server) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if req.TypeName != countResource {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diagnose("Invalid argument", func() error {
		config, err := unpack(req.Config)
		if err == nil {
			_, err = readCountOptions(config)
		}
		return err
	})}, nil
}

func (s *server) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if req.TypeName != countResource {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	resp.Diagnostics = diagnose("Cannot read the state", func() (err error) {
		if req.Version != stateVersion {
			return message.Error(fmt.Sprintf("Its format is version %d, and this release knows only version %d.",
				req.Version, stateVersion), "Upgrade the provider.")
		}
		resp.UpgradedState, err = countSchema.fromState(req.RawState.JSON)
		return corrupt(err)
	})
	return resp, nil
}

func (s *server) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	if req.TypeName != countResource {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
}

func (s *server) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if req.TypeName != countResource {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}
	failure := diagnose("Cannot key the items", func() error { return planCount(*s.onDoubt, req, resp) })
	resp.Diagnostics = append(resp.Diagnostics, failure...)
	return resp, nil
}

func (s *server) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	if req.TypeName != countResource {
		return s.ProviderServer.ApplyResourceChange(ctx, req)
	}
	return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

func (s *server) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	if req.TypeName != countResource {
		return s.ProviderServer.ImportResourceState(ctx, req)
	}
	resp := &tfprotov6.ImportResourceStateResponse{}
	resp.Diagnostics = diagnose("Invalid import ID", func() error {
		state, err := importCount(req.ID)
		if err == nil {
			resp.ImportedResources = []*tfprotov6.ImportedResource{{TypeName: countResource, State: state}}
		}
		return err
	})
	return resp, nil
}
