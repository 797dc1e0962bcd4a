package provider

import (
	"bytes"
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

// Every value reaches go-cty as the protocol's MessagePack. A framework value is first
// written in that form, so that there is only one conversion.

// dynamicMarker starts a value of a dynamic type: a pair of type and value.
const dynamicMarker = 0x92

// errUndecodable replaces the libraries' own errors, which may quote a secret.
var errUndecodable = errors.New("the CLI sent a value that keyed cannot decode")

func decode(packed []byte, as cty.Type) (cty.Value, error) {
	if as == cty.DynamicPseudoType && len(packed) > 0 && packed[0] == dynamicMarker {
		rest := bytes.NewReader(packed[1:])
		typeJSON, err := msgpack.NewDecoder(rest).DecodeBytes()
		if err == nil {
			as, err = typeReader{}.read(typeJSON)
		}
		if err != nil {
			return cty.NilVal, errUndecodable
		}
		packed = packed[len(packed)-rest.Len():]
	}
	v, err := ctymsgpack.Unmarshal(packed, as)
	if err != nil {
		return cty.NilVal, errUndecodable
	}
	if mayHoldLargeFloat(packed) {
		return cty.Transform(v, restorePrecision)
	}
	return v, nil
}

func encode(v cty.Value, as cty.Type) ([]byte, error) {
	if as != cty.DynamicPseudoType || v.Type() == cty.DynamicPseudoType {
		return ctymsgpack.Marshal(v, as)
	}
	var typeJSON typeWriter
	typeJSON.write(v.Type())
	header, headerErr := msgpack.Marshal(typeJSON.Bytes())
	value, err := ctymsgpack.Marshal(v, v.Type())
	return slices.Concat([]byte{dynamicMarker}, header, value), errors.Join(typeJSON.err, headerErr, err)
}

// restorePrecision restores the full precision of a whole number that came as a float64,
// as 2^64 does from Terraform 1.8 and earlier. Its text would otherwise be rounded, and
// its key would differ between CLIs.
func restorePrecision(_ cty.Path, v cty.Value) (cty.Value, error) {
	const cliPrecision = 512
	if v.Type() == cty.Number && v.IsKnown() && !v.IsNull() && v.AsBigFloat().IsInt() {
		return cty.NumberVal(new(big.Float).SetPrec(cliPrecision).Set(v.AsBigFloat())), nil
	}
	return v, nil
}

// mayHoldLargeFloat looks for the first two bytes of a float64 of 2^49 or more. Nearly
// all values have none, and can skip restorePrecision.
func mayHoldLargeFloat(packed []byte) bool {
	const float64Marker, largeExponent = 0xcb, 0x43
	for i := 1; i < len(packed); i++ {
		if packed[i-1] == float64Marker && packed[i]&0x7f >= largeExponent {
			return true
		}
	}
	return false
}

func fromFramework(v tftypes.Value) (cty.Value, error) {
	encoded, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, v)
	if err != nil {
		return cty.NilVal, err
	}
	return decode(encoded.MsgPack, cty.DynamicPseudoType)
}

// withAttribute returns a copy of a framework object with one attribute replaced.
func withAttribute(object tftypes.Value, name string, v cty.Value) (tftypes.Value, error) {
	var attributes map[string]tftypes.Value
	packed, err := encode(v, v.Type())
	if err := errors.Join(err, object.As(&attributes)); err != nil {
		return object, err
	}
	attributes = maps.Clone(attributes)
	if attributes[name], err = (tfprotov6.DynamicValue{MsgPack: packed}).Unmarshal(protocolType(v.Type())); err != nil {
		return object, err
	}
	return tftypes.NewValue(object.Type(), attributes), nil
}

// protocolType converts the types that the provider declares.
func protocolType(t cty.Type) tftypes.Type {
	switch {
	case t == cty.String:
		return tftypes.String
	case t == cty.Number:
		return tftypes.Number
	case t == cty.Bool:
		return tftypes.Bool
	case t.IsListType():
		return tftypes.List{ElementType: protocolType(t.ElementType())}
	case t.IsMapType():
		return tftypes.Map{ElementType: protocolType(t.ElementType())}
	default:
		return tftypes.DynamicPseudoType
	}
}
