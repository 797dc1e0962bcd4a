package keys

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

type partKind int

const (
	textPart partKind = iota
	listPart
	// recordPart can only be hashed.
	recordPart
)

// A part is one value of a key, without its exact type. Terraform converts freely
// between numbers and strings, lists and sets, and objects and maps, so a part does not
// tell those apart.
type part struct {
	kind    partKind
	text    string
	members []part
	// name is set on the members of a record.
	name string
}

func (p part) isEmpty() bool {
	return p.text == "" && !slices.ContainsFunc(p.members, func(m part) bool { return !m.isEmpty() })
}

// part converts a value to a part. The boolean is false if it is unknown or has a
// problem.
func (k *keyer) part(src source, inList bool) (part, bool) {
	v := src.value
	switch t := v.Type(); {
	case !v.IsKnown():
		if k.spec.requireKnown {
			k.problems.Add(src.place()+" is not known until apply, and require_known is set.",
				"Build the key from values in the configuration, such as a name. "+
					"For IDs that exist only after apply, use keyed_handles.")
		}
		return part{}, false
	case v.IsNull():
		if k.spec.ifNull != nil {
			return part{text: k.folded(*k.spec.ifNull)}, true
		}
		if !k.fillsNull() {
			k.problems.Add(src.place()+" is null.", "Give it a value, or set if_null to the text that should stand for it.")
		}
		return part{}, false
	case t.IsPrimitiveType():
		return k.scalar(src)
	case k.spec.hash == 0 && (inList || isRecord(t)):
		k.problems.Add(fmt.Sprintf("%s is %s, which has no text to put in a key.", src.place(), describe(v)),
			"Give a path to a string or number inside it, or set hash.")
		return part{}, false
	case isRecord(t):
		return k.record(src)
	default:
		return k.list(src)
	}
}

func (k *keyer) scalar(src source) (part, bool) {
	if limit.IsTooLongNumber(src.value) {
		k.problems.Add(
			fmt.Sprintf("%s is a number with more digits than the limit of %s bytes for a key.",
				src.place(), message.Number(limit.KeyBytes)),
			"If it is an ID such as 12e4567 that was read as a number, quote it.")
		return part{}, false
	}
	converted, err := convert.Convert(src.value, cty.String)
	if err != nil {
		k.problems.Add(src.place()+" has no text to put in a key.", "Make it a string.")
		return part{}, false
	}
	cleaned, ok := k.clean(converted.AsString(), src.place)
	return part{text: k.folded(cleaned)}, ok
}

func (k *keyer) list(src source) (part, bool) {
	list, complete := part{kind: listPart}, true
	for i, element := range src.value.AsValueSlice() {
		p, ok := k.part(src.child(step{index: i}, element), true)
		list.members, complete = append(list.members, p), complete && ok
	}
	return list, complete
}

func (k *keyer) record(src source) (part, bool) {
	record, complete := part{kind: recordPart}, true
	for key, v := range src.value.Elements() {
		if v.IsNull() {
			continue
		}
		child := src.child(named(key.AsString()), v)
		name, nameOK := k.clean(key.AsString(), func() string { return "The name of " + child.place() })
		p, ok := k.part(child, false)
		p.name = name
		record.members, complete = append(record.members, p), complete && ok && nameOK
	}
	return record, complete
}

func (k *keyer) folded(s string) string {
	if k.spec.letterCase == caseLower {
		return cty.NormalizeString(toLower(s))
	}
	return s
}
