package migrate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// No moved block can take an object from an address that is still declared. Renaming a
// module call frees every address inside it, so that blocks can then undo a shift there.

// A CallRename is the old and the new name of a call in the root module.
type CallRename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// ParseCallRename reads the value of --rename-call.
func ParseCallRename(text string) (*CallRename, error) {
	call, name, _ := strings.Cut(text, "=")
	at, err := address.Parse(call)
	name = strings.TrimPrefix(name, "module.")
	switch {
	case err != nil || !at.IsModule() || !hclsyntax.ValidIdentifier(name):
		return nil, errors.New("write it as module.OLD=NEW, as in module.vpc=network")
	case len(at) > 1 || !at[0].Key.IsNone():
		return nil, fmt.Errorf("it takes a call in the root module, with no key. Rename %s, which holds that one",
			at[:1].Block())
	}
	return &CallRename{at[0].Name, name}, nil
}

func callAddress(name string) address.Address {
	return address.Address{{Type: address.Module, Name: name}}
}

// check returns the call, unless it cannot be renamed so.
func (r CallRename) check(root *config.Module, p *plan.Plan) (*config.Block, error) {
	from, to := callAddress(r.From), callAddress(r.To)
	var calls []string
	for _, b := range root.Blocks {
		if b.Type == "module" {
			calls = append(calls, b.Address)
		}
	}
	switch {
	case root.Block(from.String()) == nil:
		return nil, message.Error(fmt.Sprintf("--rename-call names %s, which this folder does not declare.%s",
			from, message.DidYouMean(from.String(), calls)),
			"Run it in the root module. If you have renamed the call already, run migrate with no flag.")
	case root.Block(to.String()) != nil, slices.ContainsFunc(p.Objects, func(o *plan.Object) bool {
		return to.Contains(o.Origin())
	}):
		return nil, message.Error(to.String()+" is in use.", "Choose another name.")
	case slices.ContainsFunc(MovesOfRoot(root), func(m address.Move) bool { return to.Contains(m.From) }):
		return nil, message.Error("Moved blocks still take objects from "+to.String()+".",
			"Choose another name, or delete those blocks if every state has applied them.")
	}
	for _, o := range p.Objects {
		if from.Contains(o.Address) && o.Previous != nil {
			return nil, pendingMove(o)
		}
	}
	return root.Block(from.String()), nil
}

func pendingMove(o *plan.Object) error {
	return message.Error("A moved block takes "+o.Previous.String()+
		" to "+o.Address.String()+", and has not been applied.",
		"Undo the edit to the list and apply. Then make the edit again, and run migrate again.")
}

// moves takes each surviving object of the call to the index that its item has now. In the
// plan, the objects are all inside one call, which has either name. moves also returns the
// report as it is once the call is renamed.
func (r CallRename) moves(
	p *plan.Plan, report match.Report, planned string,
) (moves []address.Move, renamed match.Report) {
	call := callAddress(planned)
	named := func(name string, at address.Address) address.Address {
		return slices.Concat(address.Address{{Type: address.Module, Name: name, Key: at[0].Key}}, at[1:])
	}
	// destinations has nil for an instance whose item was deleted.
	destinations := map[string]address.Address{}
	for _, o := range report {
		if !call.Contains(o.Address) {
			renamed = append(renamed, o)
			continue
		}
		var gone []match.Fate
		for _, d := range o.Reindexing.Displaced {
			destinations[d.Address.String()] = nil
			gone = append(gone, match.Fate{Address: named(r.From, d.Address), Reason: "its item was deleted"})
		}
		for _, s := range o.Shifts {
			o.Moves = append(o.Moves, match.Move{Move: address.Move{From: s.From, To: s.To}, Evidence: s.Evidence})
		}
		done := match.Outcome{Address: named(r.From, o.Address), Gone: slices.Concat(gone, o.Gone), Probable: o.Probable}
		for _, m := range o.Moves {
			destinations[m.From.String()] = m.To
			done.Moves = append(done.Moves,
				match.Move{Move: address.Move{From: named(r.From, m.From), To: named(r.To, m.To)}, Evidence: m.Evidence})
		}
		if done.Unresolved = slices.Concat(o.Unresolved, o.Reindexing.Doubts); len(o.Shifts) == 0 {
			done.Remedies = o.Remedies
		}
		renamed = append(renamed, done)
	}
	written := map[string]bool{}
	for _, o := range p.Objects {
		if !call.Contains(o.Address) || !o.Existed() {
			continue
		}
		from, to := o.Address, o.Address
		if !o.Remains() {
			to = nil
		}
		// The outermost instance that shifts takes all that is in it along.
		for depth := range slices.Backward(o.Address) {
			if destination, shifts := destinations[o.Address[:depth+1].String()]; shifts {
				from, to = o.Address[:depth+1], destination
			}
		}
		if to != nil && !written[from.String()] {
			moves, written[from.String()] = append(moves, address.Move{From: named(r.From, from), To: named(r.To, to)}), true
		}
	}
	return moves, renamed
}

// renamedByHand returns the one call that seems to have been renamed: all its objects are
// destroyed, and another call creates objects of the same blocks. It is nil if there is none.
func renamedByHand(p *plan.Plan) *CallRename {
	blocks, actions := map[string]map[string]bool{}, map[string]map[plan.Action]bool{}
	for _, o := range p.Objects {
		if name := o.Address[0].Name; len(o.Address) > 1 {
			if blocks[name] == nil {
				blocks[name], actions[name] = map[string]bool{}, map[plan.Action]bool{}
			}
			blocks[name][o.Address[1:].InConfiguration().String()], actions[name][o.Action] = true, true
		}
	}
	only := func(name string, action plan.Action) bool { return len(actions[name]) == 1 && actions[name][action] }
	var found []CallRename
	for from := range blocks {
		if _, isDeclared := p.Blocks[callAddress(from).String()]; isDeclared || !only(from, plan.Destroy) {
			continue
		}
		for to := range blocks {
			isAlike := only(to, plan.Create)
			for block := range blocks[from] {
				_, isDeclared := p.Blocks[callAddress(to).String()+"."+block]
				isAlike = isAlike && isDeclared
			}
			if isAlike {
				found = append(found, CallRename{from, to})
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	return &found[0]
}
