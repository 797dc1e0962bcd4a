package migrate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// Gates fail a plan for destroying or replacing objects, whatever the reason.
type Gates struct {
	// MaxDestroys is negative for no limit.
	MaxDestroys int
	// Protect holds addresses, with * for any text.
	Protect []string
}

// A Breach is a gate that the plan does not pass.
type Breach struct {
	// Flag is the gate as it was given.
	Flag      string            `json:"flag"`
	Destroyed []address.Address `json:"destroyed"`
	Replaced  []address.Address `json:"replaced"`
}

// check returns the breaches, and the patterns that match nothing in the plan.
func (g Gates) check(p *plan.Plan, allowed []address.Address) (breaches []Breach, unused []string) {
	// This provider's resources exist only in state, so destroying one loses no object.
	lost := slices.DeleteFunc(slices.Clone(p.Objects), func(o *plan.Object) bool {
		return o.Action != plan.Destroy && o.Action != plan.Replace || o.Memory != nil || o.IsSpared ||
			slices.ContainsFunc(allowed, func(a address.Address) bool { return a.Contains(o.Address) })
	})
	breaches, unused = []Breach{}, []string{}
	if g.MaxDestroys >= 0 && len(lost) > g.MaxDestroys {
		breaches = append(breaches, breachOf(fmt.Sprint("--max-destroys ", g.MaxDestroys), lost))
	}
	for _, pattern := range g.Protect {
		// A resource or module stands for all that is in it.
		expression := regexp.MustCompile(
			`^` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, `.*`) + `($|[.\[])`)
		matches := func(o *plan.Object) bool {
			return expression.MatchString(o.Address.String()) || expression.MatchString(o.Origin().String())
		}
		if hit := slices.DeleteFunc(slices.Clone(lost), func(o *plan.Object) bool { return !matches(o) }); len(hit) > 0 {
			breaches = append(breaches, breachOf("--protect "+message.Visible(pattern), hit))
		} else if !slices.ContainsFunc(p.Objects, matches) {
			unused = append(unused, message.Visible(pattern))
		}
	}
	return breaches, unused
}

func breachOf(flag string, objects []*plan.Object) Breach {
	b := Breach{Flag: flag, Destroyed: []address.Address{}, Replaced: []address.Address{}}
	for _, o := range objects {
		if o.Action == plan.Destroy {
			b.Destroyed = append(b.Destroyed, o.Address)
		} else {
			b.Replaced = append(b.Replaced, o.Address)
		}
	}
	return b
}
