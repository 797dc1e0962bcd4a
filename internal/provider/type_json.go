package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A dynamic value travels with its type, as JSON. The type of a tuple or object
// lists the type of every member, so for a large collection it costs go-cty more
// than the value does. This file handles those two kinds, and leaves the others
// to go-cty. It gains by not repeating the work for members of the same type.

// splitFrom is the length from which a type is read member by member.
const splitFrom = 1024

// readStoredType reads a type from a state file, where it may be indented.
func readStoredType(source []byte) (cty.Type, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, source); err != nil {
		return cty.NilType, err
	}
	return typeReader{}.read(compact.Bytes())
}

// A typeReader reads each distinct type once, since items mostly share a few. The
// JSON must have no spaces between its tokens, which is how the CLIs send it.
type typeReader map[string]cty.Type

func (r typeReader) read(source []byte) (t cty.Type, err error) {
	if t, ok := r[string(source)]; ok {
		return t, nil
	}
	if len(source) >= splitFrom {
		if members, ok := membersOf(source, "tuple"); ok {
			return r.tuple(members)
		}
		if members, ok := membersOf(source, "object"); ok {
			return r.object(members)
		}
	}
	if err = t.UnmarshalJSON(source); err == nil {
		r[string(source)] = t
	}
	return t, err
}

func membersOf(source []byte, kind string) ([]byte, bool) {
	members, ok := bytes.CutPrefix(source, []byte(`["`+kind+`",`))
	return bytes.TrimSuffix(members, []byte("]")), ok
}

func (r typeReader) tuple(source []byte) (cty.Type, error) {
	var types []cty.Type
	var last cty.Type
	var lastJSON []byte
	for rest := bytes.TrimPrefix(source, []byte("[")); string(rest) != "]"; {
		if len(types) == 0 || !bytes.HasPrefix(rest, lastJSON) {
			var member json.RawMessage
			decoder := json.NewDecoder(bytes.NewReader(rest))
			err := decoder.Decode(&member)
			if err == nil {
				last, err = r.read(member)
			}
			if err != nil {
				return cty.NilType, err
			}
			lastJSON = rest[:decoder.InputOffset()]
		}
		types = append(types, last)
		rest = bytes.TrimPrefix(rest[len(lastJSON):], []byte(","))
	}
	return cty.Tuple(types), nil
}

func (r typeReader) object(source []byte) (cty.Type, error) {
	var members map[string]json.RawMessage
	err := json.Unmarshal(source, &members)
	types := make(map[string]cty.Type, len(members))
	for name, member := range members {
		if types[name], err = r.read(member); err != nil {
			break
		}
	}
	return cty.Object(types), err
}

// A typeWriter writes what cty.Type's MarshalJSON does, in one pass.
type typeWriter struct {
	bytes.Buffer
	err error
}

// A writtenType is a type and the place of its JSON in the buffer.
type writtenType struct {
	t          cty.Type
	start, end int
}

func (w *typeWriter) write(t cty.Type) {
	var previous writtenType
	switch {
	case t.IsTupleType():
		w.WriteString(`["tuple",[`)
		for i, element := range t.TupleElementTypes() {
			w.separate(i)
			previous = w.member(element, previous)
		}
		w.WriteString("]]")
	case t.IsObjectType():
		w.WriteString(`["object",{`)
		for i, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			w.separate(i)
			w.add(json.Marshal(name))
			w.WriteByte(':')
			previous = w.member(t.AttributeTypes()[name], previous)
		}
		w.WriteString("}]")
	default:
		w.add(t.MarshalJSON())
	}
}

// member copies the previous member's JSON if the two have the same type.
func (w *typeWriter) member(t cty.Type, previous writtenType) writtenType {
	start := w.Len()
	if previous.end > 0 && t.Equals(previous.t) {
		w.Write(w.Bytes()[previous.start:previous.end])
	} else {
		w.write(t)
	}
	return writtenType{t, start, w.Len()}
}

func (w *typeWriter) separate(index int) {
	if index > 0 {
		w.WriteByte(',')
	}
}

func (w *typeWriter) add(text []byte, err error) {
	w.Write(text)
	w.err = cmp.Or(w.err, err)
}
