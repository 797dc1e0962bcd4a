// Package nested finds shifts inside one resource: in a list such as its disks, whose
// elements the provider knows only by their positions. It does no I/O.
package nested

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A Shift is an element of a resource's collection that the plan puts at another's index.
// If that collection is a set, the indexes mean nothing.
type Shift struct {
	Object *plan.Object
	// Path is that of the collection, such as disk or spec[0].container.
	Path     string
	From, To int
	// Forces is set if a change in the collection forces replacement.
	Forces bool
}

// Shifts returns one for each collection that looks shifted, in each object that stays.
func Shifts(p *plan.Plan) (shifts []Shift) {
	for _, o := range p.Objects {
		if o.Action != plan.Update && o.Action != plan.Replace || o.Memory != nil {
			continue
		}
		before, _ := listsIn(o.Before)
		after, order := listsIn(o.After)
		for _, path := range order {
			isInsideAnother := slices.ContainsFunc(shifts, func(s Shift) bool {
				return s.Object == o && plan.IsUnder(path, s.Path)
			})
			if from, to, found := shiftIn(before[path], after[path]); found && !isInsideAnother {
				forces := slices.ContainsFunc(o.Forces, func(forced string) bool {
					return plan.IsUnder(forced, path) || plan.IsUnder(path, forced)
				})
				shifts = append(shifts, Shift{o, path, from, to, forces})
			}
		}
	}
	return shifts
}

// A list has the values of each element, by their paths inside it.
type list []map[string]string

// element matches the step into an element that has attributes.
var element = regexp.MustCompile(`\[(\d{1,9})\]\.`)

// listsIn returns the lists of objects among some values, and their paths, the outer first.
func listsIn(values []plan.Value) (lists map[string]list, order []string) {
	lists = map[string]list{}
	for _, v := range values {
		for _, at := range element.FindAllStringSubmatchIndex(v.Path, -1) {
			path := v.Path[:at[0]]
			i, _ := strconv.Atoi(v.Path[at[2]:at[3]]) // It is digits.
			if i > len(values) {
				continue // That is a map's key.
			}
			if lists[path] == nil {
				order = append(order, path)
			}
			for len(lists[path]) <= i {
				lists[path] = append(lists[path], map[string]string{})
			}
			lists[path][i][v.Path[at[1]:]] = v.Text
		}
	}
	return lists, order
}

// holders returns the indexes of the elements that have each value.
func (l list) holders() map[plan.Value][]int {
	all := map[plan.Value][]int{}
	for i, values := range l {
		for path, text := range values {
			all[plan.Value{Path: path, Text: text}] = append(all[plan.Value{Path: path, Text: text}], i)
		}
	}
	return all
}

var nameAttribute = regexp.MustCompile(`(^|_)(name|label|key)$`)

// shiftIn finds the first element whose own value passes to another index. In a list that
// keeps its length, a number that passes, or anything while the name stays, is an edit.
func shiftIn(before, after list) (from, to int, found bool) {
	olds, news := before.holders(), after.holders()
	for v, holders := range olds {
		if len(holders) != 1 || len(news[v]) != 1 {
			continue
		}
		i, j := holders[0], news[v][0]
		if i == j || j >= len(before) && i >= len(after) || found && (i > from || i == from && j >= to) {
			continue
		}
		_, notNumber := strconv.ParseFloat(v.Text, 64)
		if len(before) != len(after) || notNumber != nil && !keepsName(before[i], after[i], olds) {
			from, to, found = i, j, true
		}
	}
	return from, to, found
}

func keepsName(before, after map[string]string, holders map[plan.Value][]int) bool {
	for path, text := range before {
		if nameAttribute.MatchString(path) && after[path] == text && len(holders[plan.Value{Path: path, Text: text}]) == 1 {
			return true
		}
	}
	return false
}
