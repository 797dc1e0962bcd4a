package provider

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyfunction "github.com/zclconf/go-cty/cty/function"
)

// A function is a provider-defined function over go-cty values. Every argument
// is dynamic and may be null or unknown, so that the engine, not the CLI,
// decides what those mean and words the errors.
type function struct {
	summary, description string
	parameters           []parameter
	variadic             *parameter
	returns              cty.Type
	run                  func(arguments []cty.Value) (cty.Value, error)
}

type parameter struct{ name, description string }

func (f function) signature() *tfprotov6.Function {
	signature := &tfprotov6.Function{
		Summary:         f.summary,
		Description:     f.description,
		DescriptionKind: tfprotov6.StringKindMarkdown,
		Return:          &tfprotov6.FunctionReturn{Type: protocolType(f.returns)},
	}
	for _, p := range f.parameters {
		signature.Parameters = append(signature.Parameters, p.signature())
	}
	if f.variadic != nil {
		signature.VariadicParameter = f.variadic.signature()
	}
	return signature
}

func (p parameter) signature() *tfprotov6.FunctionParameter {
	return &tfprotov6.FunctionParameter{
		Name:               p.name,
		Description:        p.description,
		DescriptionKind:    tfprotov6.StringKindMarkdown,
		Type:               tftypes.DynamicPseudoType,
		AllowNullValue:     true,
		AllowUnknownValues: true,
	}
}

func (f function) call(encoded []*tfprotov6.DynamicValue) *tfprotov6.CallFunctionResponse {
	var result tfprotov6.DynamicValue
	err := withoutPanic(func() (err error) {
		arguments := make([]cty.Value, len(encoded))
		for i, argument := range encoded {
			if arguments[i], err = decode(argument.MsgPack, cty.DynamicPseudoType); err != nil {
				return ctyfunction.NewArgError(i, err)
			}
		}
		value, err := f.run(arguments)
		if err == nil {
			result.MsgPack, err = encode(value, f.returns)
		}
		return err
	})
	if err == nil {
		return &tfprotov6.CallFunctionResponse{Result: &result}
	}
	// The CLI ends the text with a full stop of its own.
	failure := &tfprotov6.FunctionError{Text: strings.TrimSuffix(err.Error(), ".")}
	if atFault, ok := errors.AsType[ctyfunction.ArgError](err); ok {
		failure.FunctionArgument = new(int64(atFault.Index))
	}
	return &tfprotov6.CallFunctionResponse{Error: failure}
}

// withoutPanic turns a panic, which would take the plugin down with every call
// in flight, into an error. The panic's text may quote a secret, so it is
// left out.
func withoutPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("keyed failed unexpectedly (%T). This is a bug: please report it with the shape of the input",
				cause)
		}
	}()
	return work()
}
