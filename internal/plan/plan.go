// Package plan reads the JSON of a plan into objects, outputs and secrets.
package plan

import (
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Plan is what the commands need of the CLI's plan.
type Plan struct {
	// CLIVersion is that of the terraform or tofu that made the plan.
	CLIVersion string
	// FromTerraform and FromOpenTofu are both false if the plan does not show
	// which CLI made it.
	FromTerraform, FromOpenTofu bool
	// Partial is set when the plan leaves objects out, as under -target.
	Partial bool
	Objects []*Object
	// Outputs holds the planned value of each root output.
	Outputs map[string]Planned
	// Blocks holds the configuration's resources and module calls, by their addresses
	// without keys.
	Blocks  map[string]Block
	Secrets *Secrets
	// DeferredReads are the data sources that wait for a change to what they depend on.
	DeferredReads []DataSource
}

// A DataSource is one in the configuration.
type DataSource struct {
	// Module has no keys, and Name is how that module refers to it.
	Module address.Address
	Name   string
	// DependsOn has what its depends_on names, and that of each module call around it, as
	// addresses from the root module.
	DependsOn []string
}

// An Action is what a plan does to an object.
type Action string

// The actions. Keep includes a move or an import with no other change.
const (
	Keep    Action = "keep"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
	Forget  Action = "forget"
)

// An Object is one instance of a managed resource.
type Object struct {
	Address address.Address
	// Previous is where a moved block took it from, or nil.
	Previous address.Address
	Action   Action
	Imported bool
	// IsSpared is set if a replacement only forgets the old object, as under destroy = false.
	IsSpared bool
	// Reason is the CLI's action_reason.
	Reason string
	Before []Value
	Planned
	// Forces holds the paths whose change forces replacement.
	Forces []string
	// Input is set only for a probe: see ProbePrefix.
	Input *Input
	// Memory is set for this provider's resources.
	Memory *Memory
}

// Existed reports whether the object is in the state already.
func (o *Object) Existed() bool { return o.Action != Create && !o.Imported }

// Remains reports whether the address is in the state after the apply.
func (o *Object) Remains() bool { return o.Action != Destroy && o.Action != Forget }

// Origin is the object's address in the state, before any moved block.
func (o *Object) Origin() address.Address {
	if o.Previous != nil {
		return o.Previous
	}
	return o.Address
}

// LeavesItsModule reports whether the object is destroyed although its module instance
// is still declared.
func (o *Object) LeavesItsModule() bool {
	switch o.Reason {
	case "delete_because_count_index", "delete_because_each_key", "delete_because_wrong_repetition":
		return true
	}
	return false
}

// A Value is a known string, number or bool that is not empty, at a path such as
// tags.Name or ports[0].
type Value struct{ Path, Text string }

// ArgumentOf returns the top-level name in a path.
func ArgumentOf(path string) string {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end]
	}
	return path
}

// IsUnder reports whether a path is at or below another.
func IsUnder(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (outer == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// A Block is a resource or module call in the configuration. A plan lists what
// each expression refers to, in order, but holds neither the expressions nor the
// module's locals.
type Block struct {
	// RepeatsOver holds what its count or for_each refers to.
	RepeatsOver []string
	// IsDownloaded is set for a call to a module that is not in a local folder.
	IsDownloaded bool
	// Arguments holds what each argument or nested block refers to.
	Arguments map[string][]string
}
