package ledger

import (
	"container/heap"
	"fmt"
	"math"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Spread is a target for each key.
type Spread map[string]string

// SpreadRequest is what is wanted of a Spread.
type SpreadRequest struct {
	Keys    []string
	Targets []Maybe
	// TargetsUnknown means that not even the number of targets is known.
	TargetsUnknown bool
	// Capacity is math.MaxInt64 for no bound.
	Capacity int64
	Pins     map[string]Maybe
	Renames  Renames
}

// A SpreadPlan is the next Spread. While a target or a pin is unknown, so is
// the target of every key that has to be placed.
type SpreadPlan struct {
	Assignments map[string]Maybe
	// Displaced lists the keys whose targets are no longer listed.
	Displaced []string
}

// A bin is a target with the keys on it.
type bin struct {
	target Maybe
	index  int
	// load counts the keys that will be here. leaving counts those that go in
	// this apply, whose room is not free until the next.
	load, leaving int64
}

// Next gives every wanted key a target, and moves a key only if it must.
func (s Spread) Next(req SpreadRequest) (SpreadPlan, error) {
	var problems message.Problems
	wanted := checkKeys(req.Keys, &problems)
	checkDistinct("targets", req.Targets, &problems)
	checkNamed("pins", sortedKeys(req.Pins), req.Keys, wanted, &problems)
	if req.Capacity < 1 {
		problems.Add(fmt.Sprintf("capacity is %d.", req.Capacity), "Make it 1 or more, or leave it out for no limit.")
	}
	newKeys := successors(s, wanted, req.Renames, &problems)
	if req.TargetsUnknown && len(newKeys) > 0 {
		problems.Add("targets is not known until apply, so every key might move.",
			"Apply what it depends on first, with -target, or write it as a list whose length is known.")
	}
	if err := problems.Err(); err != nil {
		return SpreadPlan{}, err
	}

	p := newPlacement(req)
	p.keep(s, newKeys)
	p.pin(&problems)
	if err := problems.Err(); err != nil {
		return SpreadPlan{}, err
	}
	if err := p.fill(); err != nil {
		return SpreadPlan{}, err
	}
	return p.plan, nil
}

type placement struct {
	req    SpreadRequest
	plan   SpreadPlan
	bins   bins
	listed map[string]*bin
	// unsure is set while some target is unknown.
	unsure bool
}

func newPlacement(req SpreadRequest) *placement {
	p := &placement{req: req, listed: make(map[string]*bin, len(req.Targets)), unsure: req.TargetsUnknown}
	p.plan.Assignments = make(map[string]Maybe, len(req.Keys))
	for i, target := range req.Targets {
		p.bins = append(p.bins, &bin{target: target, index: i})
		if target.Known {
			p.listed[target.Text] = p.bins[i]
		} else {
			p.unsure = true
		}
	}
	return p
}

// keep leaves the keys that stay where they are.
func (p *placement) keep(previous Spread, newKeys map[string]string) {
	for key, target := range previous {
		newKey, stays := newKeys[key]
		pin, pinned := p.req.Pins[newKey]
		switch b := p.listed[target]; {
		case b == nil && stays && !pinned:
			p.plan.Displaced = append(p.plan.Displaced, newKey)
		case b == nil, pinned && !pin.Known:
		case stays && (!pinned || pin.Text == target):
			p.plan.Assignments[newKey] = b.target
			b.load++
		default:
			b.leaving++
		}
	}
	slices.Sort(p.plan.Displaced)
	for _, b := range p.bins {
		b.leaving = min(b.leaving, max(0, p.req.Capacity-b.load))
	}
}

func (p *placement) pin(problems *message.Problems) {
	for _, b := range p.bins {
		if b.load > p.req.Capacity {
			problems.Add(fmt.Sprintf("targets[%d] holds %d keys, which is over capacity (%d).", b.index, b.load, p.req.Capacity),
				"Raise capacity, or move some of its keys on purpose with pins.")
		}
	}
	for _, key := range sortedKeys(p.req.Pins) {
		pin := p.req.Pins[key]
		if _, kept := p.plan.Assignments[key]; kept || !pin.Known {
			continue
		}
		p.plan.Assignments[key] = pin
		switch b := p.listed[pin.Text]; {
		case b == nil && p.unsure:
		case b == nil:
			problems.Add(fmt.Sprintf("pins[%s] is not one of the targets.", message.Quote(key)),
				"Correct the pin, or add its target.")
		case p.room(b) > 0:
			b.load++
		default:
			problems.Add(fmt.Sprintf("pins[%s] is targets[%d], which has no room.", message.Quote(key), b.index),
				"Raise capacity, or use two applies: move a key away, then pin this one.")
		}
	}
}

func (p *placement) room(b *bin) int64 { return p.req.Capacity - b.load - b.leaving }

// fill places the remaining keys, in order, each on the emptiest target.
func (p *placement) fill() error {
	waiting := slices.DeleteFunc(slices.Clone(p.req.Keys), func(key string) bool {
		_, ok := p.plan.Assignments[key]
		return ok
	})
	if err := p.checkRoom(waiting); err != nil {
		return err
	}
	unknownPin := slices.ContainsFunc(waiting, func(key string) bool { _, pinned := p.req.Pins[key]; return pinned })
	open := slices.DeleteFunc(slices.Clone(p.bins), func(b *bin) bool { return p.room(b) == 0 })
	heap.Init(&open)
	for _, key := range waiting {
		if p.unsure || unknownPin {
			p.plan.Assignments[key] = Maybe{}
			continue
		}
		emptiest := open[0]
		p.plan.Assignments[key] = emptiest.target
		emptiest.load++
		if p.room(emptiest) == 0 {
			heap.Pop(&open)
		} else {
			heap.Fix(&open, 0)
		}
	}
	return nil
}

func (p *placement) checkRoom(waiting []string) error {
	var room, later int64
	for _, b := range p.bins {
		room, later = room+min(p.room(b), math.MaxInt32), later+b.leaving
	}
	needed := int64(len(waiting))
	if needed <= room || p.req.TargetsUnknown {
		return nil
	}
	if len(p.bins) == 0 {
		return message.Error(fmt.Sprintf("targets is empty, so there is no room for %s.", quoted(waiting)), "Add a target.")
	}
	fact := fmt.Sprintf("There is no room for %s: %s of capacity %d %s full.",
		quoted(waiting[room:]), message.Count(len(p.bins), "target"),
		p.req.Capacity, message.Plural(len(p.bins), "is", "are"))
	if needed <= room+later {
		return message.Error(fact,
			"Room is not reused in the apply that frees it, because the object that is there may still exist. "+
				"Use two applies: first remove the old keys, then add the new ones. Or add a target.")
	}
	return message.Error(fact, "Add a target, or raise capacity.")
}

// bins is a heap with the emptiest bin on top, and the first listed on a tie.
type bins []*bin

func (h bins) Len() int      { return len(h) }
func (h bins) Swap(i, j int) { h[i], h[j] = h[j], h[i] }

func (h bins) Less(i, j int) bool {
	return h[i].load < h[j].load || h[i].load == h[j].load && h[i].index < h[j].index
}

func (h *bins) Push(b any) { *h = append(*h, b.(*bin)) }

func (h *bins) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
