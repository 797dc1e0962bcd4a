package plan

import "strings"

// The types of this provider's resources.
const (
	Count   = "keyed_count"
	Guard   = "keyed_guard"
	Handles = "keyed_handles"
	Slots   = "keyed_slots"
	Spread  = "keyed_spread"
	Subnets = "keyed_subnets"
)

// resultAttributes names the map in which each type gives its keys a value.
var resultAttributes = map[string]string{
	Count: "positions", Guard: "checked", Handles: "map", Slots: "slots", Spread: "assignments", Subnets: "cidrs",
}

// Memory is what one of this provider's resources remembers, before the plan and after
// it.
type Memory struct{ Before, After Ledger }

// A Ledger is the result and the arguments of one of this provider's resources, at one
// time. It is empty if the resource does not exist then.
type Ledger struct {
	// Result has an entry for each key. The value is "" if it is not known yet.
	Result                map[string]string
	Renamed               map[string]string
	Protect, AllowRemoval []string
	// PairsByPosition is set if on_doubt is "position", or may turn out to be.
	PairsByPosition bool
}

func memoryOf(c resourceChange) *Memory {
	result, ok := resultAttributes[c.Type]
	if !ok || c.Provider != "" && !strings.HasSuffix(c.Provider, "/keyed") {
		return nil
	}
	m := &Memory{Before: ledgerOf(c.Change.Before, result), After: ledgerOf(c.Change.After, result)}
	unknown, _ := c.Change.AfterUnknown.(map[string]any)
	m.After.PairsByPosition = m.After.PairsByPosition || unknown["on_doubt"] == true
	for key, marked := range textMap(unknown[result]) {
		if marked == "true" {
			m.After.Result[key] = ""
		}
	}
	return m
}

func ledgerOf(value any, result string) Ledger {
	attributes, _ := value.(map[string]any)
	return Ledger{
		Result: textMap(attributes[result]), Renamed: textMap(attributes["renamed"]),
		Protect: textList(attributes["protect"]), AllowRemoval: textList(attributes["allow_removal"]),
		PairsByPosition: attributes["on_doubt"] == "position",
	}
}

func textMap(value any) map[string]string {
	entries, _ := value.(map[string]any)
	texts := make(map[string]string, len(entries))
	for key, entry := range entries {
		texts[key] = textOf(entry)
	}
	return texts
}

func textList(value any) []string {
	elements, _ := value.([]any)
	var texts []string
	for _, element := range elements {
		texts = append(texts, textOf(element))
	}
	return texts
}
