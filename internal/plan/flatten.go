package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// A flattener turns JSON values into lists of Values.
type flattener struct {
	// paths keeps one copy of each path, since most objects share theirs.
	paths map[string]string
	// sensitive collects the text of everything that is marked so.
	sensitive []string
}

// flatten returns the Values in a JSON value. marks is a value of the same
// shape, which is true where that is sensitive.
func (f *flattener) flatten(value, marks any) []Value {
	var values []Value
	walk("", value, marks, func(path string, leaf any, marked bool) {
		text := textOf(leaf)
		if text == "" {
			return
		}
		if _, ok := f.paths[path]; !ok {
			f.paths[path] = path
		}
		values = append(values, Value{f.paths[path], text})
		if marked {
			f.sensitive = append(f.sensitive, text)
		}
	})
	return slices.Clone(values)
}

// markedPaths returns the places where after_unknown or after_sensitive is true.
func markedPaths(marks any) []string {
	var paths []string
	walk("", marks, nil, func(path string, leaf any, _ bool) {
		if leaf == true {
			paths = append(paths, path)
		}
	})
	return paths
}

func walk(path string, value, marks any, visit func(path string, leaf any, marked bool)) {
	switch v := value.(type) {
	case map[string]any:
		if path != "" {
			path += "."
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			walk(path+name, v[name], marksAt(marks, name, 0), visit)
		}
	case []any:
		for i, element := range v {
			walk(path+"["+strconv.Itoa(i)+"]", element, marksAt(marks, "", i), visit)
		}
	default:
		visit(path, value, marks == true)
	}
}

func textOf(leaf any) string {
	switch v := leaf.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

func marksAt(marks any, name string, index int) any {
	switch m := marks.(type) {
	case map[string]any:
		return m[name]
	case []any:
		if index < len(m) {
			return m[index]
		}
	}
	return marks == true
}
