package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A row is one node from each level.
type row struct {
	key   string
	nodes []*node
}

func (r row) place() string { return "(" + strings.Join(placesOf(r.nodes), ", ") + ")" }

func (r row) value(levels []*level) cty.Value {
	attributes := make(map[string]cty.Value, 2*len(levels))
	for i, l := range levels {
		attributes[l.name] = r.nodes[i].shown
		attributes[l.name+keySuffix] = cty.StringVal(r.nodes[i].key)
	}
	return cty.ObjectVal(attributes)
}

// buildRows returns the rows whose keys are known, and checks them.
func buildRows(levels []*level, problems *message.Problems) []row {
	count := countRows(levels)
	if count > limit.Items {
		var sizes []string
		for _, l := range levels {
			sizes = append(sizes, fmt.Sprintf("%s has %s", l.name, message.Count(len(l.nodes), "item")))
		}
		problems.Add(fmt.Sprintf("The levels make more than the limit of %s rows: %s.",
			message.Number(limit.Items), message.List(sizes)),
			"Cross fewer items, or split the collection.")
		return nil
	}
	if count == 0 || slices.ContainsFunc(levels, func(l *level) bool { return !l.spec.textKnown() }) {
		return nil
	}
	rows := make([]row, 0, count)
	chosen := make([]*node, len(levels))
	var descend func(depth int, prefix string)
	descend = func(depth int, prefix string) {
		if depth == len(levels) {
			rows = append(rows, row{key: cty.NormalizeString(prefix), nodes: slices.Clone(chosen)})
			return
		}
		l := levels[depth]
		candidates := l.nodes
		if l.parent != nil {
			candidates = chosen[slices.Index(levels, l.parent)].children[l]
		}
		if depth > 0 {
			prefix += l.spec.separator
		}
		for _, n := range candidates {
			chosen[depth] = n
			descend(depth+1, prefix+n.key)
		}
	}
	descend(0, "")
	checkRows(rows, levels, problems)
	return rows
}

// countRows counts without building, and stops counting just past the limit.
// It also drops the nodes that are in no row, so that building never walks a
// large product for nothing.
func countRows(levels []*level) int {
	total := 1
	for _, l := range slices.Backward(levels) {
		for _, n := range l.nodes {
			n.rows = min(1, len(n.key))
			for child, nodes := range n.children {
				var sum int
				n.children[child], sum = nodesWithRows(nodes)
				n.rows = cappedProduct(n.rows, sum)
			}
		}
	}
	for _, l := range levels {
		if l.parent == nil {
			var sum int
			l.nodes, sum = nodesWithRows(l.nodes)
			total = cappedProduct(total, sum)
		}
	}
	return total
}

// nodesWithRows returns the nodes that are in at least one row, and how many rows they
// make together.
func nodesWithRows(nodes []*node) (kept []*node, rows int) {
	for _, n := range nodes {
		if n.rows > 0 {
			kept, rows = append(kept, n), min(rows+n.rows, limit.Items+1)
		}
	}
	return kept, rows
}

func cappedProduct(a, b int) int { return int(min(int64(a)*int64(b), limit.Items+1)) }

// checkRows finds what only shows once the levels' keys are joined.
func checkRows(rows []row, levels []*level, problems *message.Problems) {
	for _, r := range rows {
		if len(r.key) > limit.KeyBytes {
			problems.Add(explainLongKey("the row "+r.place(), r.key))
		}
	}
	identity := func(i int) string { return foldCase(rows[i].key) }
	if slices.ContainsFunc(levels, func(l *level) bool { return l.spec.letterCase != caseUnique }) {
		identity = func(i int) string { return rows[i].key }
	}
	for _, group := range repeats(len(rows), identity) {
		var places []string
		for _, i := range group {
			places = append(places, rows[i].place())
		}
		problems.Add(
			fmt.Sprintf("%s have the key %s: %s.", message.Count(len(group), "row"),
				message.Quote(rows[group[0]].key), message.ListUpTo(places, placesInClash)),
			"Their levels' keys differ, but run together when joined with the separator. "+
				"Set escape = true on the levels, or choose a separator that no key contains.")
	}
}
