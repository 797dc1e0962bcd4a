package match

import (
	"encoding/binary"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var digits = regexp.MustCompile(`[0-9]+`)

// A numbered is a text split into its numbers and the stem around them. An IP address or
// range is read as two 64-bit numbers, not as its groups of digits.
type numbered struct {
	stem      string
	numbers   []int64
	isAddress bool
}

func numbersIn(text string) numbered {
	host, length, _ := strings.Cut(text, "/")
	if ip, err := netip.ParseAddr(host); err == nil {
		bytes := ip.As16()
		return numbered{
			"/" + length, []int64{int64(binary.BigEndian.Uint64(bytes[:8])), int64(binary.BigEndian.Uint64(bytes[8:]))}, true,
		}
	}
	var n numbered
	n.stem = digits.ReplaceAllStringFunc(text, func(run string) string {
		number, err := strconv.ParseInt(run, 10, 64)
		if err != nil {
			return run
		}
		n.numbers = append(n.numbers, number)
		return "\x00"
	})
	return n
}

// splitKey returns the last number in a key, and the rest of it.
func splitKey(key string) (stem string, number int64, ok bool) {
	end := strings.LastIndexAny(key, "0123456789") + 1
	start := len(strings.TrimRight(key[:end], "0123456789"))
	number, err := strconv.ParseInt(key[start:end], 10, 64)
	return key[:start] + "\x00" + key[end:], number, err == nil
}

func currentKey(in *instance) string { return in.key.Text() }

func originalKey(in *instance) string { return in.originalKey.Text() }

// arePositions reports whether the instances' keys are just 0, 1, 2 and so on.
func arePositions(instances []*instance) bool {
	return every(instances, func(in *instance) bool {
		position, ok := in.key.Position()
		return !in.key.IsName() || ok && position < len(instances)
	})
}

// areNumbered is arePositions, but also accepts "web-1", "web-2", "db-1" and so
// on: keys in which each stem is counted from 0 or 1.
func areNumbered(instances []*instance, keyOf func(*instance) string) bool {
	count, highest := map[string]int64{}, map[string]int64{}
	for _, in := range instances {
		stem, number, ok := splitKey(keyOf(in))
		if !ok {
			return false
		}
		count[stem], highest[stem] = count[stem]+1, max(highest[stem], number)
	}
	for stem := range count {
		if highest[stem] > count[stem] {
			return false
		}
	}
	return len(instances) == 1 || len(count) < len(instances)
}

// A line says that one of the numbers in a text is base + step * x.
type line struct {
	stem       string
	field      int
	base, step int64
}

// fitLine finds the line that gives each text from its x, if the texts differ in nothing
// else. Any two points are on a line, so two texts must also have a step that people
// use, such as 10. A single text must end in x or x + 1.
func fitLine(xs []int64, texts []string) (line, bool) {
	first := numbersIn(texts[0])
	l := line{stem: first.stem, field: len(first.numbers) - 1, step: 1}
	if len(texts) > 1 {
		second := numbersIn(texts[1])
		for field := range min(len(first.numbers), len(second.numbers)) {
			if rise := second.numbers[field] - first.numbers[field]; rise != 0 && xs[1] != xs[0] {
				l.field, l.step = field, rise/(xs[1]-xs[0])
			}
		}
	}
	if l.field < 0 || l.step <= 0 {
		return l, false
	}
	l.base = first.numbers[l.field] - l.step*xs[0]
	for i, text := range texts {
		if x, ok := l.invert(text); !ok || x != xs[i] {
			return l, false
		}
	}
	switch len(texts) {
	case 1:
		return l, (l.base == 0 || l.base == 1) && strings.HasSuffix(l.stem, "\x00")
	case 2:
		return l, first.isAddress || slices.Contains([]int64{1, 10, 100, 1000}, l.step)
	default:
		return l, true
	}
}

// invert returns the x that gives a text.
func (l line) invert(text string) (int64, bool) {
	n := numbersIn(text)
	if n.stem != l.stem || l.field >= len(n.numbers) || (n.numbers[l.field]-l.base)%l.step != 0 {
		return 0, false
	}
	return (n.numbers[l.field] - l.base) / l.step, true
}

// markPositional finds the attributes that are like "web-${count.index + 1}",
// 100 + 10 * count.index or cidrsubnet(base, 8, count.index) in the old instances.
func (c *collection) markPositional(t *table) {
	if len(c.olds) == 0 || c.olds[0].originalKey.IsNone() || !areNumbered(c.olds, originalKey) {
		return
	}
	positions := make([]int64, len(c.olds))
	for i, old := range c.olds {
		_, positions[i], _ = splitKey(originalKey(old))
	}
	for _, f := range t.rows[c.olds[0]] {
		values := make([]string, 0, len(c.olds))
		for _, old := range c.olds {
			values = append(values, t.at(old, f.attribute))
		}
		_, f.attribute.followsPosition = fitLine(positions, values)
		f.attribute.cycles = cycles(values)
	}
}

func cycles(values []string) bool {
	period := slices.Index(values[1:], values[0]) + 1
	return period > 1 && slices.Equal(values[period:], values[:len(values)-period]) &&
		len(slices.Compact(slices.Sorted(slices.Values(values[:period])))) == period
}

// isSurelyPositional reports whether an attribute follows position, and that is unlikely
// to be chance.
func (c *collection) isSurelyPositional(a *attribute) bool {
	return a.followsPosition && len(c.olds) > 2 || c.isComputedFromKey(a)
}

// isComputedFromKey reports whether an attribute that follows position is an
// address, or is one that the configuration now makes from the key.
func (c *collection) isComputedFromKey(a *attribute) bool {
	return a.followsPosition && (numbersIn(c.table().at(c.olds[0], a)).isAddress ||
		c.keyClues().carries[a] || slices.Contains(a.references, "each.key"))
}
