package provider

import (
	"errors"
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// Values reach go-cty one way, as the protocol's MessagePack. The framework's
// values are written to that and read back.

func decode(encoded *tfprotov6.DynamicValue) (cty.Value, error) {
	v, err := msgpack.Unmarshal(encoded.MsgPack, cty.DynamicPseudoType)
	if err != nil {
		return cty.NilVal, errors.New("the CLI sent a value that keyed cannot decode")
	}
	if !mayHoldLargeFloat(encoded.MsgPack) {
		return v, nil
	}
	return cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.Type() == cty.Number && v.IsKnown() && !v.IsNull() {
			return cty.NumberVal(exact(v.AsBigFloat())), nil
		}
		return v, nil
	})
}

// exact restores the precision of a whole number that came as a float64, as
// 2^64 does from Terraform 1.8 and earlier. Its text would otherwise be
// rounded, and its key would change with the CLI.
func exact(n *big.Float) *big.Float {
	const cliPrecision = 512
	if n.IsInt() && n.Prec() < cliPrecision {
		return new(big.Float).SetPrec(cliPrecision).Set(n)
	}
	return n
}

// mayHoldLargeFloat looks for the first two bytes of a float64 of 2^49 or more,
// which spares nearly every value a second walk.
func mayHoldLargeFloat(packed []byte) bool {
	const float64Marker, largeExponent = 0xcb, 0x43
	for i := 1; i < len(packed); i++ {
		if packed[i-1] == float64Marker && packed[i]&0x7f >= largeExponent {
			return true
		}
	}
	return false
}

func encode(v cty.Value, as cty.Type) (*tfprotov6.DynamicValue, error) {
	packed, err := msgpack.Marshal(v, as)
	return &tfprotov6.DynamicValue{MsgPack: packed}, err
}

func fromFramework(v tftypes.Value) (cty.Value, error) {
	v, err := tftypes.Transform(v, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		var n big.Float
		if v.Type().Is(tftypes.Number) && !v.IsNull() && v.As(&n) == nil {
			return tftypes.NewValue(tftypes.Number, exact(&n)), nil
		}
		return v, nil
	})
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, v)
	if err != nil {
		return cty.NilVal, err
	}
	return decode(&encoded)
}

func toFramework(v cty.Value) (tftypes.Value, error) {
	encoded, err := encode(v, cty.DynamicPseudoType)
	if err != nil {
		return tftypes.Value{}, err
	}
	return encoded.Unmarshal(tftypes.DynamicPseudoType)
}

// attributesOf returns a copy of an object's attributes.
func attributesOf(object tftypes.Value) (map[string]tftypes.Value, error) {
	var attributes map[string]tftypes.Value
	err := object.As(&attributes)
	return maps.Clone(attributes), err
}

// withAttributes returns a copy of an object with some attributes replaced.
func withAttributes(object tftypes.Value, replacements map[string]cty.Value) (tftypes.Value, error) {
	attributes, err := attributesOf(object)
	if err != nil {
		return object, err
	}
	for name, replacement := range replacements {
		if attributes[name], err = toFramework(replacement); err != nil {
			return object, err
		}
	}
	return tftypes.NewValue(object.Type(), attributes), nil
}

// protocolType converts the types that functions return.
func protocolType(t cty.Type) tftypes.Type {
	switch {
	case t == cty.String:
		return tftypes.String
	case t.IsListType():
		return tftypes.List{ElementType: protocolType(t.ElementType())}
	default:
		return tftypes.DynamicPseudoType
	}
}
