package plan

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
)

// Planned is the value that a plan gives an object or an output.
type Planned struct {
	After []Value
	// Unknown holds the paths that are not known until apply, and Sensitive those that
	// the plan does not show.
	Unknown, Sensitive []string
	// digest is a hash of the known value. Unlike After, it covers empty values and JSON
	// types.
	digest [sha256.Size]byte
}

func (c change) planned(after []Value) Planned {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(c.After) // It came from JSON.
	return Planned{after, markedPaths(c.AfterUnknown), markedPaths(c.AfterSensitive), [sha256.Size]byte(sum.Sum(nil))}
}

// DifferenceFrom compares p with the value in an earlier plan, and returns where they
// differ. A value that has become sensitive is no difference.
func (p Planned) DifferenceFrom(earlier Planned) (at Value, differs bool) {
	isIn := func(paths []string, path string) bool {
		return slices.ContainsFunc(paths, func(outer string) bool { return IsUnder(path, outer) })
	}
	for _, path := range slices.Concat(p.Unknown, earlier.Unknown) {
		if !isIn(earlier.Unknown, path) || !isIn(p.Unknown, path) {
			return Value{Path: path}, true
		}
	}
	for _, v := range p.After {
		if isIn(earlier.Sensitive, v.Path) && !isIn(p.Sensitive, v.Path) {
			return v, true
		}
	}
	if p.digest == earlier.digest {
		return Value{}, false
	}
	for i := range max(len(p.After), len(earlier.After)) {
		if i >= len(earlier.After) {
			return p.After[i], true
		} else if i >= len(p.After) || p.After[i] != earlier.After[i] {
			return earlier.After[i], true
		}
	}
	return Value{}, true
}

// ProbePrefix starts the name of a probe: a temporary terraform_data that fix adds so
// that a plan shows the value of an expression.
const ProbePrefix = "keyed_probe_"

// An Input is a probe's input, as JSON.
type Input struct{ Value any }

func inputOf(c resourceChange) *Input {
	if c.Type != "terraform_data" || !strings.HasPrefix(c.Name, ProbePrefix) {
		return nil
	}
	attributes, _ := c.Change.After.(map[string]any)
	return &Input{attributes["input"]}
}
