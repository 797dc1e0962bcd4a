package migrate

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An attribute is a place in the objects of one resource block. There is one
// copy of each, so pointers compare.
type attribute struct{ owner, path string }

// argument is the top-level name that the attribute is under.
func (a *attribute) argument() string {
	if end := strings.IndexAny(a.path, ".["); end >= 0 {
		return a.path[:end]
	}
	return a.path
}

// A feature is a known, non-empty value at an attribute.
type feature struct {
	attribute *attribute
	value     string
}

func (p *Plan) attribute(owner, path string) *attribute {
	a, ok := p.attributes[attribute{owner, path}]
	if !ok {
		a = &attribute{owner, path}
		p.attributes[*a] = a
	}
	return a
}

// flatten returns the features of an object's JSON value, and notes the ones
// that marks, a value of the same shape, calls sensitive.
func (p *Plan) flatten(owner string, value, marks any) []feature {
	var features []feature
	var visit func(path string, value, marks any)
	visit = func(path string, value, marks any) {
		var text string
		switch v := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(v)) {
				visit(strings.TrimPrefix(path+"."+name, "."), v[name], marksAt(marks, name, 0))
			}
		case []any:
			for i, element := range v {
				visit(path+"["+strconv.Itoa(i)+"]", element, marksAt(marks, "", i))
			}
		case string:
			text = v
		case json.Number:
			text = v.String()
		case bool:
			text = strconv.FormatBool(v)
		}
		if text == "" {
			return
		}
		features = append(features, feature{p.attribute(owner, path), text})
		if marks == true {
			p.secrets.add(text)
		}
	}
	visit("", value, marks)
	return slices.Clone(features)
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

// An index finds the instances that have a feature.
type index map[feature][]*instance

func indexOf(instances []*instance) index {
	ix := index{}
	for _, in := range instances {
		for _, f := range in.features() {
			ix[f] = append(ix[f], in)
		}
	}
	return ix
}

// holders returns up to most instances that have all of the features.
func (ix index) holders(features []feature, most int) []*instance {
	if len(features) == 0 {
		return nil
	}
	rarest := slices.MinFunc(features, func(a, b feature) int { return len(ix[a]) - len(ix[b]) })
	var found []*instance
	for _, candidate := range ix[rarest] {
		if candidate.hasAll(features) {
			if found = append(found, candidate); len(found) == most {
				break
			}
		}
	}
	return found
}

// only returns the instance that has all of the features, if just one has.
func (ix index) only(features ...feature) *instance {
	if found := ix.holders(features, 2); len(found) == 1 {
		return found[0]
	}
	return nil
}
