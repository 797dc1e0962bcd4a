package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// NewServer returns the provider as a protocol 6 server.
func NewServer(version string) tfprotov6.ProviderServer {
	configured := new(onDoubt)
	return &server{ProviderServer: providerserver.NewProtocol6(keyedProvider{version, configured})(), onDoubt: configured}
}

// server leaves most resources to the framework, and answers for the functions, the
// data source and keyed_count itself: their arguments are whole collections, which
// the framework would copy through two more value models on the way to go-cty.
type server struct {
	tfprotov6.ProviderServer
	calls recentCalls
	// onDoubt is filled in when the framework configures the provider.
	onDoubt *onDoubt
}

func (s *server) GetMetadata(
	ctx context.Context, req *tfprotov6.GetMetadataRequest,
) (*tfprotov6.GetMetadataResponse, error) {
	resp, err := s.ProviderServer.GetMetadata(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Resources = append(resp.Resources, tfprotov6.ResourceMetadata{TypeName: countResource})
	resp.DataSources = []tfprotov6.DataSourceMetadata{{TypeName: setDataSource}}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		resp.Functions = append(resp.Functions, tfprotov6.FunctionMetadata{Name: name})
	}
	return resp, nil
}

func (s *server) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Functions, resp.DataSourceSchemas = signatures(), map[string]*tfprotov6.Schema{setDataSource: setSchema.schema()}
	resp.ResourceSchemas[countResource] = countSchema.schema()
	return resp, nil
}

func (s *server) GetFunctions(
	context.Context, *tfprotov6.GetFunctionsRequest,
) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: signatures()}, nil
}

func (s *server) CallFunction(
	_ context.Context, req *tfprotov6.CallFunctionRequest,
) (*tfprotov6.CallFunctionResponse, error) {
	f, ok := functions[req.Name]
	if !ok {
		return &tfprotov6.CallFunctionResponse{
			Error: &tfprotov6.FunctionError{Text: fmt.Sprintf("keyed has no function %q", req.Name)},
		}, nil
	}
	return s.calls.answer(req, func() *tfprotov6.CallFunctionResponse { return f.call(req.Arguments) }), nil
}

// ValidateDataResourceConfig checks the known items, which ReadDataSource cannot
// do for a plan: one unknown value defers it until apply.
func (s *server) ValidateDataResourceConfig(
	_ context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: validateSet(req.Config)}, nil
}

func (s *server) ReadDataSource(
	_ context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	state, diagnostics := readSet(req.Config)
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: diagnostics}, nil
}

func signatures() map[string]*tfprotov6.Function {
	all := make(map[string]*tfprotov6.Function, len(functions))
	for name, f := range functions {
		all[name] = f.signature()
	}
	return all
}
