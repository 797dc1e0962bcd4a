package address

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// MovedBlocks writes the moves that give the instances of a resource or module
// new keys. In a list of keys, index i moves to keys[i]; in a map, each name
// moves to its value.
func MovedBlocks(target, keys cty.Value) (cty.Value, error) {
	collection, err := readCollection(target)
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	changes, err := readKeyChanges(keys)
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	if !target.IsKnown() || !keys.IsWhollyKnown() {
		return cty.UnknownVal(cty.String), nil
	}
	var blocks []MovedBlock
	for _, c := range changes {
		if c.from != c.to {
			blocks = append(blocks, MovedBlock{
				From: Relative(collection.WithKey(c.from)), To: Relative(collection.WithKey(c.to)),
			})
		}
	}
	return cty.StringVal(Format(blocks)), nil
}

func readCollection(target cty.Value) (Address, error) {
	const remedy = `Pass a string such as "aws_iam_user.this" or "module.site", with no key at its end.`
	if !target.IsKnown() {
		return nil, nil
	}
	if target.IsNull() || target.Type() != cty.String {
		return nil, message.Error("address is not a string.", remedy)
	}
	collection, err := Parse(target.AsString())
	if err != nil {
		return nil, message.Error(fmt.Sprintf("address %s.", err), remedy)
	}
	if !collection.Last().Key.IsNone() {
		return nil, message.Error("address names one instance.", remedy)
	}
	return collection, nil
}

type keyChange struct{ from, to Key }

// readKeyChanges returns the changes that are known.
func readKeyChanges(keys cty.Value) ([]keyChange, error) {
	switch {
	case !keys.IsKnown():
		return nil, nil
	case keys.IsNull() || !keys.CanIterateElements() || keys.Type().IsSetType():
		return nil, message.Error("keys is not a list or a map.",
			"Pass the keys in the order that count gave the items, or a map of old key => new key. A set has no order.")
	case keys.LengthInt() > limit.Items:
		return nil, message.Error(fmt.Sprintf("keys has more than the limit of %s entries.", message.Number(limit.Items)),
			"Split the collection.")
	}
	var problems message.Problems
	var changes []keyChange
	sources := map[Key]Key{}
	for old, element := range keys.Elements() {
		from, _ := keyOf(old)
		to, ok := readNewKey(from, element, &problems)
		if !ok {
			continue
		}
		if other, taken := sources[to]; taken {
			problems.Add(fmt.Sprintf("keys%s and keys%s are both %s.", other, from, message.Quote(to.name)),
				"Give each instance its own key.")
		}
		sources[to], changes = from, append(changes, keyChange{from, to})
	}
	for _, c := range changes {
		if other, reused := sources[c.from]; reused && other != c.from {
			problems.Add(fmt.Sprintf("keys%s moves to %s, which is also an old key.", other, message.Quote(c.from.name)),
				"The CLI cannot move from a key that is still declared. Go through temporary keys, in two applies.")
		}
	}
	return changes, problems.Err()
}

func readNewKey(from Key, element cty.Value, problems *message.Problems) (Key, bool) {
	if !element.IsKnown() {
		return Key{}, false
	}
	if !element.IsNull() && element.Type() != cty.Bool && !limit.IsTooLongNumber(element) {
		if text, err := convert.Convert(element, cty.String); err == nil &&
			text.AsString() != "" && len(text.AsString()) <= limit.KeyBytes {
			return Name(text.AsString()), true
		}
	}
	problems.Add(fmt.Sprintf("keys%s is not a key.", from),
		fmt.Sprintf("Make it a string or a number, of 1 to %s bytes. stable_keys gives such a list.",
			message.Number(limit.KeyBytes)))
	return Key{}, false
}
