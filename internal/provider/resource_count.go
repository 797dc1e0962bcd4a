package provider

import (
	"cmp"
	"encoding/json"
	"errors"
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
	version: stateVersion,
	description: "A safe replacement for `count`: " +
		"gives each item of any list a key that it keeps when other items are added, removed or reordered.",
	arguments: map[string]field{
		"items": {
			cty.DynamicPseudoType, "A list, a tuple or a wholly known set. Its length must be known at plan time. " +
				"Its elements may be of any shape, repeated, null, unknown or sensitive.",
		},
		"adopts": {
			cty.Number,
			"How many indexes the module's `moved` blocks cover. If the resource is created with more items than that, " +
				"the plan has a warning.",
		},
		"anonymous": {
			cty.Bool,
			"Set it if the items only describe their objects, as sizes do, and do not name them. " +
				"Fewer edits are then taken to move an item.",
		},
		"parallel": {
			cty.DynamicPseudoType, "Name => a list that has an entry for each item, and is read at the item's position. " +
				"The plan fails if an item moves and its entry does not. It never decides a key.",
		},
		"pools": {
			cty.DynamicPseudoType, "Name => a list that the items pick from in turn, by their keys. " +
				"The plan fails if an edit of the list moves an item that `count` might have left alone. It never decides a key.",
		},
		"on_doubt": {
			cty.String, "What to do when an edit could be read in two ways, or `parallel` or `pools` objects: " +
				"`\"error\"`, or `\"position\"` to go on, with a warning. The default is the provider's.",
		},
	},
	sensitive: []string{"parallel", "pools"},
	defaulted: []string{"on_doubt"},
	results: map[string]field{
		"keys":      {cty.List(cty.String), "The key of each item, in the items' order. Always known at plan time."},
		"positions": {cty.Map(cty.Number), "Key => the item's index now. Always known at plan time. Use it in `for_each`."},
	},
}

// countOptions are the arguments other than items.
type countOptions struct {
	// adopts is negative if it is not set.
	adopts  int
	onDoubt onDoubt
}

// readCountOptions takes an unknown argument to be absent.
func readCountOptions(config packedObject) (countOptions, error) {
	values, err := countSchema.decode(config, "adopts", "on_doubt")
	if err != nil {
		return countOptions{}, err
	}
	options := countOptions{adopts: -1}
	if adopts := values["adopts"]; adopts.IsKnown() && !adopts.IsNull() &&
		(gocty.FromCtyValue(adopts, &options.adopts) != nil || options.adopts < 0) {
		return options, message.Error("adopts is not a whole number of 0 or more.",
			"Set it to the number of indexes that have moved blocks, or leave it out.")
	}
	if given := values["on_doubt"]; given.IsKnown() && !given.IsNull() {
		options.onDoubt, err = parseOnDoubt("on_doubt", given.AsString())
	}
	return options, err
}

var errUnknownItems = unknownLength("items")

func elementsOf(items cty.Value) ([]cty.Value, error) {
	switch t := items.Type(); {
	case !items.IsKnown() || t.IsSetType() && !items.IsWhollyKnown():
		return nil, errUnknownItems
	case !t.IsListType() && !t.IsTupleType() && !t.IsSetType():
		return nil, message.Error("items is not a list, a tuple or a set.",
			"Pass a list. A map has keys of its own, so for_each can take it as it is.")
	}
	return append([]cty.Value{}, items.AsValueSlice()...), nil
}

// readArguments reads the arguments that ledger takes, from a configuration or a state.
// It also reports whether they are wholly known.
func readArguments(object packedObject) (count ledger.Count, known bool, _ error) {
	values, err := countSchema.decode(object, "items", "anonymous", "parallel", "pools")
	if err != nil {
		return count, false, err
	}
	var itemsErr, parallelErr, poolsErr error
	if !values["items"].IsNull() {
		count.Items, itemsErr = elementsOf(values["items"])
	}
	count.Anonymous = values["anonymous"].RawEquals(cty.True)
	count.Parallel, parallelErr = listsIn("parallel", values["parallel"])
	count.Pools, poolsErr = listsIn("pools", values["pools"])
	return count, cty.ObjectVal(values).IsWhollyKnown(), cmp.Or(itemsErr, parallelErr, poolsErr)
}

// listsIn reads a map of lists. It skips what is null or unknown, and what has no order,
// since the code that indexes such a value decides whether that is an error.
func listsIn(argument string, v cty.Value) (map[string][]cty.Value, error) {
	if !v.IsKnown() || v.IsNull() {
		return nil, nil
	}
	if !v.Type().IsObjectType() && !v.Type().IsMapType() {
		return nil, message.Error(argument+" is not a map.", "Give each list a name, as in { zones = var.zones }.")
	}
	lists := map[string][]cty.Value{}
	for name, list := range v.AsValueMap() {
		if list.IsKnown() && !list.IsNull() && (list.Type().IsListType() || list.Type().IsTupleType()) {
			lists[name] = list.AsValueSlice()
		}
	}
	return lists, nil
}

func readCount(state packedObject) (ledger.Count, error) {
	values, err := countSchema.decode(state, "keys", "positions")
	if err != nil {
		return ledger.Count{}, err
	}
	count, _, err := readArguments(state)
	r := &reader{object: cty.ObjectVal(values)}
	count.Keys = readList(r, "keys", asText)
	positions := readMap(r, "positions", asInteger)
	agree := !values["keys"].IsNull() && len(positions) == len(count.Keys)
	for i, key := range count.Keys {
		position, ok := positions[key]
		agree = agree && ok && position == int64(i)
	}
	if !agree {
		r.problems.Add("keys and positions do not agree.", "positions has the index of each key.")
	}
	return count, corrupt(cmp.Or(r.problems.Err(), err, count.Validate()))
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
// fallback is the provider's on_doubt.
func planCount(
	fallback onDoubt, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse,
) error {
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
	next, known, err := readArguments(config)
	if errors.Is(err, errUnknownItems) && req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed {
		resp.Deferred = &tfprotov6.Deferred{Reason: tfprotov6.DeferredReasonResourceConfigUnknown}
		resp.PlannedState, err = countSchema.pack(config, map[string]cty.Value{
			"keys": cty.UnknownVal(cty.List(cty.String)), "positions": cty.UnknownVal(cty.Map(cty.Number)),
		})
		return err
	}
	if err == nil && next.Items == nil {
		err = message.Error("items is null.", "Pass a list, which may be empty.")
	}
	if err != nil {
		return err
	}
	keys, doubts, err := previous.Next(next)
	switch items := next.Items; {
	case err != nil:
		return err
	case doubts != nil && cmp.Or(options.onDoubt, fallback) != byPosition:
		return fmt.Errorf("%w\n\n%s", doubts, options.onDoubt.wayThrough())
	case doubts != nil:
		resp.Diagnostics = append(resp.Diagnostics, warning("Items were paired by position",
			doubts.Error()+"\n\nThe plan goes on, because on_doubt is \"position\". Check what it replaces and destroys."))
	case prior == nil && options.adopts >= 0 && len(items) > options.adopts:
		resp.Diagnostics = append(resp.Diagnostics, warning("More items than the moved blocks cover", fmt.Sprintf(
			"This list has %s, and the module's moved blocks cover the first %s.\n\n"+
				"If its objects were created under count, this plan destroys the rest. "+
				"Run terraform-provider-keyed migrate before you apply. "+
				"If they do not exist yet, there is nothing to do.", message.Count(len(items),
				"item"), message.Number(options.adopts))))
	}
	results := countResults(keys)
	if resp.PlannedPrivate, err = checkCountReplacement(req.PriorPrivate, prior == nil, results["positions"]); err != nil {
		return err
	}
	if len(config["on_doubt"]) == 0 {
		stored, _ := countSchema.decode(prior, "on_doubt") // readCount would have failed.
		results["on_doubt"] = fallback.record(stored["on_doubt"], known, doubts != nil, !slices.Equal(keys, previous.Keys))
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
	const form = `The ID is a JSON list of the keys in the items' order, such as ["0","2","3"]. ` +
		"In an import block, write it with jsonencode."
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
