// Command replay is a provider that computes nothing: it answers a call of
// keyed_set or stable_keys with the contents of a file, NAME.msgpack, in the
// working directory. The benchmark uses it to show what any provider would cost.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func main() {
	newServer := func() tfprotov6.ProviderServer { return server{} }
	if err := tf6server.Serve("registry.terraform.io/keyedtf/keyed", newServer); err != nil {
		log.Fatal(err)
	}
}

// server has only the methods that a plan with functions and no resources calls.
type server struct{ tfprotov6.ProviderServer }

func functions() map[string]*tfprotov6.Function {
	returning := func(result tftypes.Type) *tfprotov6.Function {
		return &tfprotov6.Function{
			Parameters: []*tfprotov6.FunctionParameter{
				{Name: "items", Type: tftypes.DynamicPseudoType, AllowUnknownValues: true},
			},
			VariadicParameter: &tfprotov6.FunctionParameter{
				Name: "spec", Type: tftypes.DynamicPseudoType, AllowUnknownValues: true,
			},
			Return: &tfprotov6.FunctionReturn{Type: result},
		}
	}
	return map[string]*tfprotov6.Function{
		"keyed_set":   returning(tftypes.DynamicPseudoType),
		"stable_keys": returning(tftypes.List{ElementType: tftypes.String}),
	}
}

func (server) GetProviderSchema(
	context.Context, *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities: &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true},
		Provider:           &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		Functions:          functions(),
	}, nil
}

func (server) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

// OpenTofu validates and configures a provider, and lists its functions, before it calls one.

func (server) ValidateProviderConfig(
	context.Context, *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (server) ConfigureProvider(
	context.Context, *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: functions()}, nil
}

func (server) CallFunction(
	_ context.Context, req *tfprotov6.CallFunctionRequest,
) (*tfprotov6.CallFunctionResponse, error) {
	answer, err := os.ReadFile(req.Name + ".msgpack")
	return &tfprotov6.CallFunctionResponse{Result: &tfprotov6.DynamicValue{MsgPack: answer}}, err
}
