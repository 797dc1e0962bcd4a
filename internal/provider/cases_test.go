package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/provider"
)

// A testCase is an expression from testdata/cases with its right result. Each
// is evaluated twice: here against the protocol server, and by a real CLI.
//
// In an expression, local.unknown is a string that is known only after apply.
type testCase struct {
	Name string         `hcl:"name,label"`
	Got  hcl.Expression `hcl:"got"`
	// The result is equal to Want, or is unknown, or is an error with all the
	// phrases in Error and none of those in Never.
	Want    hcl.Expression `hcl:"want,optional"`
	Unknown bool           `hcl:"unknown,optional"`
	Error   []string       `hcl:"error,optional"`
	Never   []string       `hcl:"never,optional"`

	source []byte
}

func (c testCase) text(e hcl.Expression) string { return string(e.Range().SliceBytes(c.source)) }

func (c testCase) checkError(t *testing.T, text string) {
	t.Helper()
	acctest.Says(t, text, c.Error...)
	acctest.NeverSays(t, text, c.Never...)
}

func loadCases(t *testing.T) []testCase {
	t.Helper()
	names, err := filepath.Glob("testdata/cases/*.hcl")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	var all []testCase
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		file, diags := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
		var content struct {
			Cases []testCase `hcl:"case,block"`
		}
		if diags = append(diags, gohcl.DecodeBody(file.Body, nil, &content)...); diags.HasErrors() {
			t.Fatal(diags)
		}
		for _, c := range content.Cases {
			c.Name, c.source = strings.TrimSuffix(filepath.Base(name), ".hcl")+"/"+c.Name, source
			all = append(all, c)
		}
	}
	return all
}

func TestCases(t *testing.T) {
	scope := caseScope(t)
	for _, c := range loadCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			got, diags := c.Got.Value(scope)
			want, wantDiags := c.Want.Value(scope)
			switch {
			case len(c.Error) > 0 && diags.HasErrors():
				t.Log(diags[0].Detail)
				c.checkError(t, diags[0].Detail)
			case len(c.Error) > 0:
				t.Errorf("no error; got %#v", got)
			case diags.HasErrors() || wantDiags.HasErrors():
				t.Error(diags, wantDiags)
			case c.Unknown:
				if got.IsKnown() {
					t.Errorf("got %#v, want unknown", got)
				}
			case !got.Equals(want).RawEquals(cty.True):
				t.Errorf("got  %#v\nwant %#v", got, want)
			}
		})
	}
}

// caseScope offers the provider's functions, and the built-in ones that the
// cases use.
func caseScope(t *testing.T) *hcl.EvalContext {
	t.Helper()
	functions := map[string]function.Function{
		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "yamldecode": yaml.YAMLDecodeFunc,
		"format": stdlib.FormatFunc, "keys": stdlib.KeysFunc, "range": stdlib.RangeFunc, "replace": stdlib.ReplaceFunc,
		"setproduct": stdlib.SetProductFunc, "trimprefix": stdlib.TrimPrefixFunc, "zipmap": stdlib.ZipmapFunc,
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"toset":  stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap":  stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
		"split": stdlib.SplitFunc, "flatten": stdlib.FlattenFunc,
	}
	server := provider.NewServer("test")
	offered, err := server.GetFunctions(t.Context(), &tfprotov6.GetFunctionsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for name, signature := range offered.Functions {
		functions["provider::keyed::"+name] = function.New(&function.Spec{
			VarParam: &function.Parameter{
				Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true,
			},
			Type: function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
				resp, err := server.CallFunction(t.Context(), request(t, name, arguments...))
				if err != nil {
					return cty.NilVal, err
				}
				if resp.Error != nil {
					return cty.NilVal, function.NewArgErrorf(int(*resp.Error.FunctionArgument), "%s", resp.Error.Text)
				}
				return msgpack.Unmarshal(resp.Result.MsgPack, returnType(signature.Return.Type))
			},
		})
	}
	return &hcl.EvalContext{
		Functions: functions,
		Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"unknown": cty.UnknownVal(cty.String)})},
	}
}

func request(t testing.TB, name string, arguments ...cty.Value) *tfprotov6.CallFunctionRequest {
	t.Helper()
	req := &tfprotov6.CallFunctionRequest{Name: name}
	for _, argument := range arguments {
		req.Arguments = append(req.Arguments, packed(t, argument, cty.DynamicPseudoType))
	}
	return req
}

func packed(t testing.TB, v cty.Value, as cty.Type) *tfprotov6.DynamicValue {
	t.Helper()
	encoded, err := msgpack.Marshal(v, as)
	if err != nil {
		t.Fatal(err)
	}
	return &tfprotov6.DynamicValue{MsgPack: encoded}
}

func returnType(t tftypes.Type) cty.Type {
	switch {
	case t.Is(tftypes.String):
		return cty.String
	case t.Is(tftypes.List{}):
		return cty.List(cty.String)
	default:
		return cty.DynamicPseudoType
	}
}
