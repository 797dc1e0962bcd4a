package provider

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const countResource = "keyed_count"

var countSchema = protocolSchema{
	version:     stateVersion,
	description: "A safe replacement for `count`: gives each item of any list a key that it keeps when other items are added, removed or reordered.",
	arguments: map[string]field{
		"items":    {cty.DynamicPseudoType, "A list, a tuple or a wholly known set. Its length must be known at plan time. Its elements may be of any shape, repeated, null, unknown or sensitive."},
		"adopts":   {cty.Number, "How many indexes the module's `moved` blocks cover. If the resource is created with more items than that, the plan has a warning."},
		"on_doubt": {cty.String, "What to do when an edit could be read in two ways: `\"error\"` (the default), or `\"position\"` to pair the old and new items in order, with a warning."},
	},
	results: map[string]field{
		"keys":      {cty.List(cty.String), "The key of each item, in the items' order. Always known at plan time."},
		"positions": {cty.Map(cty.Number), "Key => the item's index now. Always known at plan time. Use it in `for_each`."},
	},
}

// countOptions are the arguments other than items.
type countOptions struct {
	// adopts is negative if it is not set.
	adopts     int
	byPosition bool
}

// readCountOptions takes an unknown argument to be absent.
func readCountOptions(config packedObject) (countOptions, error) {
	values, err := countSchema.decode(config, "adopts", "on_doubt")
	if err != nil {
		return countOptions{}, err
	}
	options := countOptions{adopts: -1}
	if adopts := values["adopts"]; adopts.IsKnown() && !adopts.IsNull() && (gocty.FromCtyValue(adopts, &options.adopts) != nil || options.adopts < 0) {
		return options, message.Error("adopts is not a whole number of 0 or more.", "Set it to the number of indexes that have moved blocks, or leave it out.")
	}
	if onDoubt := values["on_doubt"]; onDoubt.IsKnown() && !onDoubt.IsNull() {
		if options.byPosition = onDoubt.AsString() == "position"; !options.byPosition && onDoubt.AsString() != "error" {
			return options, message.Error(`on_doubt is neither "error" nor "position".`, "Correct it, or leave it out.")
		}
	}
	return options, nil
}

func elementsOf(items cty.Value) ([]cty.Value, error) {
	switch t := items.Type(); {
	case !items.IsKnown() || t.IsSetType() && !items.IsWhollyKnown():
		return nil, unknownLength("items")
	case items.IsNull():
		return nil, message.Error("items is null.", "Pass a list, which may be empty.")
	case !t.IsListType() && !t.IsTupleType() && !t.IsSetType():
		return nil, message.Error("items is not a list, a tuple or a set.", "Pass a list. A map has keys of its own, so for_each can take it as it is.")
	}
	return append([]cty.Value{}, items.AsValueSlice()...), nil
}

func readCount(state packedObject) (ledger.Count, error) {
	values, err := countSchema.decode(state, "items", "keys", "positions")
	if err != nil {
		return ledger.Count{}, err
	}
	r := &reader{object: cty.ObjectVal(values)}
	count, positions := ledger.Count{Keys: readList(r, "keys", asText)}, readMap(r, "positions", asInteger)
	agree := !values["keys"].IsNull() && len(positions) == len(count.Keys)
	for i, key := range count.Keys {
		position, ok := positions[key]
		agree = agree && ok && position == int64(i)
	}
	if !agree {
		r.problems.Add("keys and positions do not agree.", "positions has the index of each key.")
	}
	if err := r.problems.Err(); err != nil {
		return count, corrupt(err)
	}
	if !values["items"].IsNull() {
		if count.Items, err = elementsOf(values["items"]); err != nil {
			return count, corrupt(err)
		}
	}
	return count, corrupt(count.Validate())
}

func countResults(keys []string) map[string]cty.Value {
	list, positions := cty.ListValEmpty(cty.String), make(map[string]int64, len(keys))
	elements := make([]cty.Value, len(keys))
	for i, key := range keys {
		elements[i], positions[key] = cty.StringVal(key), int64(i)
	}
	if len(keys) > 0 {
		list = cty.ListVal(elements)
	}
	return map[string]cty.Value{"keys": list, "positions": mapOf(positions, cty.Number, cty.NumberIntVal)}
}

// planCount fills in the response, whose planned state starts as the proposed one.
func planCount(req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse) error {
	config, err := unpack(req.Config)
	if err != nil || config == nil {
		return err
	}
	prior, err := unpack(req.PriorState)
	if err != nil {
		return err
	}
	var previous ledger.Count
	if prior != nil {
		if previous, err = readCount(prior); err != nil {
			return err
		}
	}
	options, err := readCountOptions(config)
	if err != nil {
		return err
	}
	arguments, err := countSchema.decode(config, "items")
	if err != nil {
		return err
	}
	items, err := elementsOf(arguments["items"])
	if err != nil {
		return err
	}
	keys, doubts, err := previous.Next(items)
	switch {
	case err != nil:
		return err
	case doubts != nil && !options.byPosition:
		return fmt.Errorf("%w\n\n%s", doubts, `To pair the old and new items in order, as count would, set on_doubt = "position".`)
	case doubts != nil:
		resp.Diagnostics = append(resp.Diagnostics, warning("Items were paired by position", doubts.Error()))
	case prior == nil && options.adopts >= 0 && len(items) > options.adopts:
		resp.Diagnostics = append(resp.Diagnostics, warning("More items than the moved blocks cover", fmt.Sprintf(
			"This list has %s, and the module's moved blocks cover the first %s.\n\n"+
				"If its objects were created under count, this plan destroys the rest. Run terraform-provider-keyed migrate before you apply. "+
				"If they do not exist yet, there is nothing to do.", message.Count(len(items), "item"), message.Number(options.adopts))))
	}
	results := countResults(keys)
	if resp.PlannedPrivate, err = checkCountReplacement(req.PriorPrivate, prior == nil, results["positions"]); err != nil {
		return err
	}
	resp.PlannedState, err = countSchema.pack(config, results)
	return err
}

// checkCountReplacement refuses a -replace that would change the keys. The CLI plans an
// update and then a creation. For the update, this returns private state that holds the
// planned positions. For the creation, it compares with them.
func checkCountReplacement(private []byte, creating bool, positions cty.Value) ([]byte, error) {
	if !creating {
		return json.Marshal(memory{Planned: snapshotOf(positions)})
	}
	var remembered memory
	if len(private) > 0 && json.Unmarshal(private, &remembered) != nil {
		return nil, errUnreadablePrivate
	}
	return nil, remembered.Planned.checkReplacement(positions, "positions")
}

func importCount(id string) (*tfprotov6.DynamicValue, error) {
	const form = `The ID is a JSON list of the keys in the items' order, such as ["0","2","3"]. In an import block, write it with jsonencode.`
	var numbers []json.Number
	if json.Unmarshal([]byte(id), &numbers) != nil || len(numbers) == 0 || slices.Contains(numbers, "") {
		return nil, message.Error("The ID is not a JSON list of keys.", form)
	}
	var count ledger.Count
	for _, number := range numbers {
		count.Keys = append(count.Keys, number.String())
	}
	if err := count.Validate(); err != nil {
		return nil, message.Error(err.Error(), form)
	}
	return countSchema.pack(packedObject{}, countResults(count.Keys))
}
