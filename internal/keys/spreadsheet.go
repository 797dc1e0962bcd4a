package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// This file recognises what editors and spreadsheets do to a file of items.

const (
	byteOrderMark = "\ufeff"
	// rowsAboveHeader is how far down a header is looked for.
	rowsAboveHeader = 5
)

var foreignDelimiters = []struct{ text, name string }{{";", "semicolons"}, {"\t", "tabs"}, {"|", "vertical bars"}}

// damagedName explains an absent attribute that is there in another form, or
// returns "".
func damagedName(found lookup) string {
	wanted := bareName(found.rest[0].name)
	for _, name := range memberNames(found.value) {
		if bareName(name) == wanted {
			if strings.HasPrefix(name, byteOrderMark) {
				return fmt.Sprintf("The name is really %s: the file starts with a byte-order mark. "+
					`Strip it before decoding: csvdecode(trimprefix(file("items.csv"), "\ufeff")).`, message.Quote(name))
			}
			return fmt.Sprintf("The name is really %s. Correct the header or attribute, or write it that way here.",
				message.Quote(name))
		}
		for _, d := range foreignDelimiters {
			if slices.ContainsFunc(strings.Split(name, d.text), func(column string) bool { return bareName(column) == wanted }) {
				return explainDelimiter(name, d.text, d.name)
			}
		}
	}
	return ""
}

// bareName drops the case, spacing, quotes and word separators of a name.
func bareName(name string) string {
	return strings.Map(func(r rune) rune {
		if isBlank(r) || strings.ContainsRune(`"'_-`, r) {
			return -1
		}
		return r
	}, foldCase(name))
}

func explainDelimiter(column, delimiter, name string) string {
	return fmt.Sprintf("There is one column %s: the file's separator is %s (%s), and csvdecode reads only commas. "+
		`Save it with commas, or if no cell holds either character, decode replace(file("items.csv"), %[2]s, ",").`,
		message.Quote(column), message.Quote(delimiter), name)
}

// misplacedHeader explains an absent attribute whose name is a cell in one of
// the first rows, or returns "".
func misplacedHeader(wanted string, items []item) string {
	for _, it := range items[:min(len(items), rowsAboveHeader)] {
		for _, name := range memberNames(it.value) {
			cell, _ := member(it.value, name)
			if s, ok := text(cell); ok && s == wanted {
				return fmt.Sprintf("%s looks like the real header, and csvdecode took a title above it for the header. "+
					"Delete the lines above the header.", it.place())
			}
		}
	}
	return ""
}

// isDataRow reports whether an item is real data. For a blank row or a repeated header
// it adds a problem, since those could otherwise get a key.
func (k *keyer) isDataRow(it *item) bool {
	if len(k.spec.paths) == 0 || !hasMembers(it.value) || !it.value.Type().IsObjectType() {
		return true
	}
	columns := it.value.Type().AttributeTypes()
	blank, header := true, true
	for name := range columns {
		cell, ok := text(it.value.GetAttr(name))
		if !ok {
			return true
		}
		blank, header = blank && trim(cell) == "", header && trim(cell) == trim(name)
		if len(columns) == 1 {
			return k.isOneColumn(it, name)
		}
		if !blank && !header {
			return true
		}
	}
	switch {
	case len(columns) == 0:
		return true
	case blank:
		k.problems.Add(it.place()+" is a blank row: every cell is empty.",
			"Delete the row. In a CSV file it is a line of bare commas.")
	default:
		k.problems.Add(it.place()+" repeats the header row.", "Delete the row. It is usually left by joining two files.")
	}
	return false
}

// isOneColumn reports whether an item with one attribute really has one column. If it is
// a row that was not split into cells and would be hashed whole, it adds a problem.
func (k *keyer) isOneColumn(it *item, column string) bool {
	if !slices.ContainsFunc(k.spec.paths, func(p path) bool { return len(p.steps) == 0 }) {
		return true
	}
	for _, d := range foreignDelimiters {
		if strings.Contains(column, d.text) {
			k.problems.Add(it.place()+" is a row that was not split into cells.", explainDelimiter(column, d.text, d.name))
			return false
		}
	}
	return true
}

// isAllText reports whether a record could be a row from csvdecode.
func isAllText(record cty.Value) bool {
	for _, cell := range record.Elements() {
		if _, ok := text(cell); !ok {
			return false
		}
	}
	return true
}
