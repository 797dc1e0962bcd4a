package keys

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A node is a keyed item of one level, with the items that later levels found
// inside it. Each item is keyed once, however many rows it is in.
type node struct {
	item
	children map[*level][]*node
	// shown is the item as rows show it: without the collections that later levels
	// expand.
	shown cty.Value
	// rows is the number of rows that the node and its children make.
	rows int
}

// Expand gives one row for each leaf of nested or crossed collections.
func Expand(arguments []cty.Value) (cty.Value, error) {
	rows, levels, known, err := expandRows(arguments, true)
	if !known {
		return cty.DynamicVal, err
	}
	result := make(map[string]cty.Value, len(rows))
	for _, r := range rows {
		result[r.key] = r.value(levels)
	}
	return cty.ObjectVal(result), nil
}

// ExpandKeys gives the keys of Expand's rows, in the order of the lists.
func ExpandKeys(arguments []cty.Value) (cty.Value, error) {
	rows, _, known, err := expandRows(arguments, false)
	if !known {
		return cty.UnknownVal(cty.List(cty.String)), err
	}
	if len(rows) == 0 {
		return cty.ListValEmpty(cty.String), nil
	}
	keys := make([]cty.Value, len(rows))
	for i, r := range rows {
		keys[i] = cty.StringVal(r.key)
	}
	return cty.ListVal(keys), nil
}

// expandRows returns the rows, and whether they are all known and there is no error.
func expandRows(arguments []cty.Value, withItems bool) (rows []row, levels []*level, known bool, err error) {
	var report argumentProblems
	if len(arguments) > limit.Depth {
		report.Add(fmt.Sprintf("There are %d levels, over the limit of %d.", len(arguments), limit.Depth),
			"Use fewer levels.")
		return nil, nil, false, report.err()
	}
	known = true
	for i, argument := range arguments {
		l := parseLevel(argument, levels, &report.Problems)
		levels = append(levels, l)
		known = l != nil && l.populate(&report.Problems) && known
		report.assignTo(i)
	}
	if !slices.Contains(levels, nil) {
		for i, l := range levels {
			l.applyOmit(&report.Problems)
			report.assignTo(i)
		}
		if rows = buildRows(levels, &report.Problems); withItems {
			checkSize(rows, levels, &report.Problems)
		}
		report.assignTo(len(levels) - 1)
	}
	return rows, levels, known && report.Len() == 0, report.err()
}

// applyOmit leaves attributes out of what the rows show of the level's items.
func (l *level) applyOmit(problems *message.Problems) {
	items := make([]item, len(l.nodes))
	for i, n := range l.nodes {
		items[i] = n.item
		for _, p := range l.omit {
			if found := p.follow(n.value); len(found.rest) == 0 {
				n.shown = without(n.shown, found.taken)
			}
		}
	}
	for _, p := range l.omit {
		refuseUnused("omit", p, items, problems)
	}
}

const whyRequired = "The level has required = true. Give it a collection, which may be empty."

// populate keys the level's items, and reports whether all the keys are known.
func (l *level) populate(problems *message.Problems) bool {
	k := keyer{spec: l.spec, problems: problems}
	defer k.reportAbsences()
	if l.parent == nil {
		items, known := k.collection(l.items, l.name)
		l.addNodes(items)
		return known
	}
	known, present := len(l.spec.unknown) == 0, false
	var misses []miss
	for _, parent := range l.parent.nodes {
		found := l.from.follow(parent.value)
		place := parent.place() + found.taken.String()
		parent.children[l] = nil
		switch {
		case found.blocked():
			problems.Add(explainBlocked(place, found))
			present = true
		case found.absent():
			if cause := damagedName(found); cause != "" {
				k.recordAbsence(place+found.rest.String(), cause)
				present = true
			} else if l.required {
				k.recordAbsence(place+found.rest.String(), whyRequired)
				present = true
			} else {
				misses = append(misses, miss{place, found})
			}
		case found.value.IsNull():
			if l.required {
				problems.Add(place+" is null.", whyRequired)
			}
			present = present || len(found.rest) == 0
		default:
			items, itemsKnown := k.collection(found.value, place)
			parent.children[l], parent.shown = l.addNodes(items), without(parent.shown, found.taken)
			known, present = known && itemsKnown, true
		}
	}
	if len(misses) > 0 && present {
		l.reportTypos(misses, problems)
	} else if len(misses) > 0 {
		missed := misses[len(misses)-1].found
		problems.Add(
			fmt.Sprintf("No %s has %s.%s", l.parent.name, message.Quote(l.source),
				message.DidYouMean(missed.rest[0].name, memberNames(missed.value))),
			fmt.Sprintf("Correct from. If there really are none, give one %s an empty list there.", l.parent.name))
	}
	return known
}

// addNodes adds items to the level, and returns their nodes.
func (l *level) addNodes(items []item) []*node {
	start := len(l.nodes)
	for _, it := range items {
		if !it.merged && !nestsDeeper(it.value.Type(), limit.Depth) {
			l.nodes = append(l.nodes, &node{item: it, shown: it.value, children: map[*level][]*node{}})
		}
	}
	return l.nodes[start:]
}
