package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const memoryKey = "memory"

// memory is a resource's private state: what it must remember, but a reviewer
// need not see in a plan. Its JSON is part of the state format.
type memory struct {
	// Freed is for keyed_slots and FreedRanges for keyed_subnets, each the oldest first.
	Freed       []int64        `json:"freed,omitempty"`
	FreedRanges []netip.Prefix `json:"freed_ranges,omitempty"`
	// Planned lasts for one plan. To replace a resource the CLI plans an update
	// and then a creation, and only private state passes from one to the other.
	Planned *snapshot `json:"planned,omitempty"`
}

var errUnreadablePrivate = corruptState{
	message.Error("Its private data cannot be read.", "It should be as an apply left it."),
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func loadMemory(ctx context.Context, private privateState) (memory, error) {
	var m memory
	stored, diags := private.GetKey(ctx, memoryKey)
	if diags.HasError() || len(stored) > 0 && json.Unmarshal(stored, &m) != nil ||
		slices.Contains(m.FreedRanges, netip.Prefix{}) {
		return m, errUnreadablePrivate
	}
	return m, nil
}

func (m memory) store(ctx context.Context, private privateState) diag.Diagnostics {
	encoded, err := json.Marshal(m)
	if err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic("Cannot store private state", err.Error())}
	}
	return private.SetKey(ctx, memoryKey, encoded)
}

// A snapshot is a resource's result as text. An unknown value is nil.
type snapshot map[string]*string

func snapshotOf(result cty.Value) *snapshot {
	f := make(snapshot, result.LengthInt())
	for key, value := range result.Elements() {
		var text *string
		switch {
		case !value.IsKnown():
		case value.Type() == cty.Number:
			number, _ := value.AsBigFloat().Int64()
			text = new(strconv.FormatInt(number, 10))
		default:
			text = new(value.AsString())
		}
		f[key.AsString()] = text
	}
	return &f
}

// A harmfulReplacement is a -replace that would forget something that matters.
type harmfulReplacement struct{ error }

// checkReplacement compares the result that a replacement would start with to f, the
// result that an update would give. f is nil if the resource is really new.
func (f *snapshot) checkReplacement(restarted cty.Value, attribute string) error {
	if f == nil {
		return nil
	}
	fresh := *snapshotOf(restarted)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(*f)), func(key string) bool {
		a, b := (*f)[key], fresh[key]
		return a != nil && b != nil && *a == *b
	})
	if len(changed) == 0 {
		return nil
	}
	return harmfulReplacement{message.Error(
		fmt.Sprintf("Replacing this resource discards what it remembers, which could change %s for %s.",
			attribute, message.List(message.QuoteAll(changed))),
		"Plan without -replace or replace_triggered_by. To start over on purpose, remove the resource with state rm.")}
}
