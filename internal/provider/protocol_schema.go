package provider

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// A protocolSchema is the schema of a resource or data source that server handles
// without the framework. Its one required argument is items.
type protocolSchema struct {
	version            int64
	description        string
	arguments, results map[string]field
	// sensitive names the arguments that a plan never shows, and defaulted those that
	// the provider may fill in.
	sensitive, defaulted []string
}

type field struct {
	of          cty.Type
	description string
}

func (s protocolSchema) fields() map[string]field {
	fields := maps.Clone(s.arguments)
	maps.Copy(fields, s.results)
	return fields
}

func (s protocolSchema) schema() *tfprotov6.Schema {
	block := &tfprotov6.SchemaBlock{Description: s.description, DescriptionKind: tfprotov6.StringKindMarkdown}
	fields := s.fields()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		_, computed := s.results[name]
		block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{
			Name: name, Type: protocolType(fields[name].of),
			Description: fields[name].description, DescriptionKind: tfprotov6.StringKindMarkdown,
			Required: name == "items", Optional: name != "items" && !computed,
			Computed: computed || slices.Contains(s.defaulted, name), Sensitive: slices.Contains(s.sensitive, name),
		})
	}
	return &tfprotov6.Schema{Version: s.version, Block: block}
}

// A packedObject keeps each attribute as MessagePack, so that a large one is decoded
// only if it is needed, and is sent back unchanged. It is nil for a null object.
type packedObject map[string]msgpack.RawMessage

func unpack(v *tfprotov6.DynamicValue) (object packedObject, _ error) {
	if v != nil && msgpack.Unmarshal(v.MsgPack, &object) != nil {
		return nil, errUndecodable
	}
	return object, nil
}

func (s protocolSchema) decode(object packedObject, names ...string) (map[string]cty.Value, error) {
	fields, values := s.fields(), map[string]cty.Value{}
	for _, name := range names {
		var err error
		// The library reads a null as no bytes at all.
		if len(object[name]) == 0 {
			values[name] = cty.NullVal(fields[name].of)
		} else if values[name], err = decode(object[name], fields[name].of); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// pack returns an object with some attributes replaced, and null for any it lacks.
func (s protocolSchema) pack(object packedObject, values map[string]cty.Value) (*tfprotov6.DynamicValue, error) {
	const null = 0xc0
	whole := packedObject{}
	for name, f := range s.fields() {
		var err error
		if v, replaced := values[name]; replaced {
			whole[name], err = encode(v, f.of)
		} else if whole[name] = object[name]; len(whole[name]) == 0 {
			whole[name] = []byte{null}
		}
		if err != nil {
			return nil, err
		}
	}
	packed, err := msgpack.Marshal(whole)
	return &tfprotov6.DynamicValue{MsgPack: packed}, err
}

// fromState reads an object from the JSON of a state file.
func (s protocolSchema) fromState(source []byte) (*tfprotov6.DynamicValue, error) {
	var attributes map[string]json.RawMessage
	if json.Unmarshal(source, &attributes) != nil {
		return nil, errUndecodable
	}
	values := map[string]cty.Value{}
	for name, f := range s.fields() {
		text, as := attributes[name], f.of
		if len(text) == 0 || string(text) == "null" {
			continue
		}
		var err error
		if as == cty.DynamicPseudoType {
			var typed struct{ Value, Type json.RawMessage }
			if err = json.Unmarshal(text, &typed); err == nil {
				text = typed.Value
				as, err = readStoredType(typed.Type)
			}
		}
		if err == nil {
			values[name], err = ctyjson.Unmarshal(text, as)
		}
		if err != nil {
			return nil, errUndecodable
		}
	}
	return s.pack(nil, values)
}
