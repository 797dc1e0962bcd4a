package testbed

import tfjson "github.com/hashicorp/terraform-json"

// An Action is what a plan does to one instance.
type Action string

// The actions. Keep includes a move with no other change.
const (
	Keep    Action = "keep"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
	Forget  Action = "forget"
)

// Actions maps instance addresses to what happens to them.
type Actions map[string]Action

// ActionsOf returns the action for every managed instance in a plan.
func ActionsOf(plan *tfjson.Plan) Actions {
	all := Actions{}
	for _, change := range plan.ResourceChanges {
		if change.Mode != tfjson.ManagedResourceMode {
			continue
		}
		switch actions := change.Change.Actions; {
		case actions.NoOp():
			all[change.Address] = Keep
		case actions.Replace():
			all[change.Address] = Replace
		case actions.Delete():
			all[change.Address] = Destroy
		default:
			all[change.Address] = Action(actions[0])
		}
	}
	return all
}
