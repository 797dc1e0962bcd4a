package migrate

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Options is what the user adds to a plan's own evidence.
type Options struct {
	OldKeys []OldKeys
	// TrustAttributes accepts equal attributes alone as evidence.
	TrustAttributes bool
	// Existing holds the moved blocks that are already written.
	Existing []address.Move
}

type analysis struct {
	plan    *Plan
	options Options
	// collections holds every one visited, each module before what it holds.
	collections []*collection
}

// Analyse says what becomes of each instance whose address the plan changes.
func Analyse(plan *Plan, options Options) (Report, error) {
	a := analysis{plan: plan, options: options}
	objects := filter(plan.objects, func(o *object) bool { return !o.actions.Forget() })
	if err := a.module(nil, filter(objects, (*object).existed), filter(objects, (*object).planned)); err != nil {
		return nil, err
	}
	if err := a.checkOldKeysUsed(); err != nil {
		return nil, err
	}
	a.findStrays()
	return a.report(), nil
}

// module matches what one module instance had with what it will have, by the
// strongest evidence first, and then does the same inside each module matched.
func (a *analysis) module(at address.Address, olds, news []*object) error {
	collections := a.plan.collectionsIn(at, olds, news)
	a.collections = append(a.collections, collections...)
	for _, c := range collections {
		if err := a.matchAlone(c); err != nil {
			return err
		}
	}
	kin := families(collections)
	for _, family := range kin {
		followSiblings(family)
	}
	for _, c := range collections {
		c.markProbable(a.options.TrustAttributes)
	}
	// What is trusted or in doubt now bears on siblings too.
	for _, family := range kin {
		followSiblings(family)
	}
	for _, c := range filter(collections, func(c *collection) bool { return c.address.IsModule() }) {
		for _, old := range c.olds {
			if in := old.successor(); in != nil && !old.shifts() {
				if err := a.module(in.address(), old.objects, in.objects); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// matchAlone uses the evidence that a collection has without its siblings.
func (a *analysis) matchAlone(c *collection) error {
	if !c.quiet {
		c.matchByKey()
		c.matchShifts()
	}
	for _, given := range a.options.OldKeys {
		if given.covers(c) {
			if err := given.apply(c); err != nil {
				return err
			}
		}
	}
	for _, old := range c.olds {
		if old.was != old.key && old.twin != nil && old.successor() == old.twin {
			match{old, old.twin, Evidence{Detail: "a moved block says so"}}.accept()
		}
	}
	c.markReplaced()
	return nil
}

// successor is the new instance that an old one goes on as, if any.
func (in *instance) successor() *instance {
	if in.partner == nil && in.twin != nil && in.twin.partner == nil {
		return in.twin
	}
	return in.partner
}

// shifts reports whether an old instance goes where no moved block can take it:
// from a key that is still declared, or to one that is occupied.
func (in *instance) shifts() bool {
	return in.partner != nil && in.partner != in.twin && (in.twin != nil || in.partner.twin != nil)
}

func (a *analysis) checkOldKeysUsed() error {
	for _, given := range a.options.OldKeys {
		if slices.ContainsFunc(a.collections, given.covers) {
			continue
		}
		var names []string
		for _, c := range a.collections {
			names = append(names, c.address.String())
		}
		return message.Error(
			fmt.Sprintf("--old-keys names %s, which is not in the plan.%s", given.collection, message.DidYouMean(given.collection.String(), names)),
			"Give the address as it will be: inside a module that moves too, use the module's new key.")
	}
	return nil
}
