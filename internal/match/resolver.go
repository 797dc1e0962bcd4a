package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// Options is what the analysis is told besides the plan.
type Options struct {
	OldKeys []OldKeys
	// Renames holds the --rename flags, as OLD=NEW.
	Renames []string
	// TrustAttributes accepts the moves that would only be probable.
	TrustAttributes bool
	// Source is the configuration, if it is at hand. It shows what a plan cannot:
	// whether two blocks make their keys in the same way.
	Source *config.Tree
	// CanFix, if set, reports whether fix would convert a block.
	CanFix func(address.Address) bool
	// Existing holds the moves that the root module's blocks already make.
	Existing []address.Move

	// without names a source or veto to leave out. A test uses it to show that each is
	// needed.
	without string
}

// A claim is what a source says about an old instance.
type claim struct {
	says     statement
	old, new *instance
	evidence Evidence
	// leader is the instance in another collection that the match was taken from, if
	// any.
	leader *instance
}

type statement int

const (
	isSame statement = iota
	mayBeSame
	isGone
	// isInDoubt may name the new instance that the doubt is about.
	isInDoubt
)

func same(old, in *instance, kind EvidenceKind, detail string) claim {
	return claim{says: isSame, old: old, new: in, evidence: Evidence{kind, detail}}
}

func gone(old *instance, reason string) claim {
	return claim{says: isGone, old: old, evidence: Evidence{Detail: reason}}
}

func inDoubt(old, about *instance, reason string) claim {
	return claim{says: isInDoubt, old: old, new: about, evidence: Evidence{Detail: reason}}
}

type analysis struct {
	plan    *plan.Plan
	options Options
	// visited holds every collection, each module before what it holds.
	visited []*collection
	// idOwners finds the object that has an ID. updatedKeyedResources holds this
	// provider's resources that the plan updates.
	idOwners              map[string]*plan.Object
	updatedKeyedResources []*plan.Object
	// contents holds the resources in each unmatched module instance, and
	// containers the reverse.
	contents   map[*instance][]*instance
	containers map[*instance]*instance
	// destroyedKeyedResources may be called only once every match is made.
	destroyedKeyedResources func() []*instance
	waiting                 func() []waiting
}

// Analyse says what becomes of each instance whose address the plan changes, and
// finds the damage that addressing or numbering does.
func Analyse(p *plan.Plan, options Options) (Report, error) {
	a := &analysis{
		plan: p, options: options, idOwners: indexIDs(p.Objects),
		contents: map[*instance][]*instance{}, containers: map[*instance]*instance{},
	}
	a.updatedKeyedResources = filter(p.Objects, func(o *plan.Object) bool {
		return o.Memory != nil && o.Action == plan.Update
	})
	a.destroyedKeyedResources = sync.OnceValue(a.findDestroyedKeyedResources)
	a.waiting = sync.OnceValue(a.findWaiting)
	olds := filter(p.Objects, func(o *plan.Object) bool { return o.Existed() && !a.isRemovedOnPurpose(o) })
	if err := a.resolveModule(nil, nil, olds, filter(p.Objects, (*plan.Object).Remains)); err != nil {
		return nil, err
	}
	for _, s := range betweenBlocks {
		if err := a.ask(s, nil); err != nil {
			return nil, err
		}
	}
	for _, c := range slices.Clone(a.visited) {
		if err := a.resolveInside(c, func(in *instance) bool { return in.collection != c }); err != nil {
			return nil, err
		}
	}
	for _, s := range leftovers {
		if err := a.ask(s, filter(a.visited, func(c *collection) bool { return len(c.undecidedOld()) > 0 })); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(a.checkOldKeys(), a.checkRenames()); err != nil {
		return nil, err
	}
	return a.report(), nil
}

// isRemovedOnPurpose reports whether a removed block drops the object.
func (a *analysis) isRemovedOnPurpose(o *plan.Object) bool {
	if o.Action != plan.Forget {
		return false
	}
	_, declared := a.plan.Blocks[o.Address.InConfiguration().String()]
	return !declared
}

func (a *analysis) resolveModule(parent *scope, at address.Address, olds, news []*plan.Object) error {
	s := a.newScope(parent, at, olds, news)
	a.visited = append(a.visited, s.collections...)
	existing := filter(s.collections, func(c *collection) bool { return len(c.olds) > 0 })
	for _, source := range direct {
		if err := a.ask(source, existing); err != nil {
			return err
		}
	}
	if err := a.relay(existing); err != nil {
		return err
	}
	for _, source := range circumstantial {
		before := countMatched(existing)
		isOpen := func(c *collection) bool { return len(c.undecidedOld()) > 0 && len(c.unmatchedNew()) > 0 }
		if err := a.ask(source, filter(existing, isOpen)); err != nil {
			return err
		}
		if countMatched(existing) > before {
			if err := a.relay(existing); err != nil {
				return err
			}
		}
	}
	for _, c := range existing {
		if err := a.resolveInside(c, func(in *instance) bool { return in.collection == c }); err != nil {
			return err
		}
	}
	return nil
}

// relay asks the relayed sources until they find nothing more.
func (a *analysis) relay(collections []*collection) error {
	for before := -1; countMatched(collections) > before; {
		before = countMatched(collections)
		for _, source := range relayed {
			if err := a.ask(source, collections); err != nil {
				return err
			}
		}
	}
	return nil
}

func countMatched(collections []*collection) (count int) {
	for _, c := range collections {
		for _, old := range c.olds {
			if old.match != nil {
				count++
			}
		}
	}
	return count
}

// resolveInside resolves the contents of each old module instance whose successor passes
// the test.
func (a *analysis) resolveInside(c *collection, wanted func(successor *instance) bool) error {
	for _, old := range c.olds {
		if in := old.successor(); c.address.IsModule() && in != nil &&
			wanted(in) && old.verdict() != shifts && old.depth == in.depth {
			if err := a.resolveModule(c.scope, in.address(), old.objects, in.objects); err != nil {
				return err
			}
		}
	}
	return nil
}

// ask collects one source's claims, and records those that nothing objects to.
func (a *analysis) ask(s source, collections []*collection) error {
	if s.name == a.options.without {
		return nil
	}
	if s.findInPlan != nil {
		return a.resolve(s, s.findInPlan(a))
	}
	for _, c := range collections {
		if err := a.resolve(s, s.find(c)); err != nil {
			return err
		}
	}
	return nil
}

func (a *analysis) resolve(s source, claims []claim) error {
	if s.fromUser {
		for _, c := range claims {
			if err := refuse(c, cmp.Or(conflict(c), a.vetoOf(s, c))); err != nil {
				return err
			}
		}
	}
	claims = distinct(filter(claims, claim.isUnsettled))
	reasons, anyReason := a.objections(s, claims)
	for i, c := range claims {
		if s.together {
			reasons[i] = cmp.Or(reasons[i], anyReason)
		}
		if reasons[i] == "" {
			a.record(c, s.fromUser)
		} else if !s.weak && (c.leader == nil || c.leader.verdict() != shifts) {
			// A shift is reported where it was found, whether or not others follow it.
			a.record(inDoubt(c.old, c.new, reasons[i]), false)
		}
	}
	return nil
}

// isUnsettled reports whether neither of a claim's instances is settled.
func (c claim) isUnsettled() bool {
	return c.old.match == nil && c.old.gone == nil && (c.new == nil || c.new.match == nil)
}

// distinct keeps the first of the claims about each pair.
func distinct(claims []claim) []claim {
	seen := map[[2]*instance]bool{}
	return filter(claims, func(c claim) bool {
		pair := [2]*instance{c.old, c.new}
		first := !seen[pair]
		seen[pair] = true
		return first
	})
}

// objections returns the reason against each claim, and the first of those.
func (a *analysis) objections(s source, claims []claim) (reasons []string, first string) {
	pairs := func(c claim) bool { return c.says == isSame || c.says == mayBeSame }
	uses := map[*instance]int{}
	for _, c := range filter(claims, pairs) {
		uses[c.old]++
		uses[c.new]++
	}
	reasons = make([]string, len(claims))
	for i, c := range claims {
		if pairs(c) && (uses[c.old] > 1 || uses[c.new] > 1) {
			reasons[i] = fmt.Sprintf("it may be %s, but the same evidence fits another pair", c.new.address())
		} else {
			reasons[i] = a.vetoOf(s, c)
		}
		first = cmp.Or(first, reasons[i])
	}
	return reasons, first
}

func (a *analysis) vetoOf(s source, c claim) string {
	for _, v := range s.vetoes {
		if c.new != nil && c.says != isInDoubt && v.name != a.options.without {
			if reason := v.against(c); reason != "" {
				return reason
			}
		}
	}
	return ""
}

// conflict says how a claim contradicts a match that is already made, if it does.
func conflict(c claim) string {
	made := c.old.match
	if made == nil && c.new != nil {
		made = c.new.match
	}
	if made == nil || made.old == c.old && made.new == c.new {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s",
		made.old.address(), made.new.address(), made.evidence.Detail), ": ")
}

func (a *analysis) record(c claim, fromUser bool) {
	undoubted := c.old.doubt() == nil
	switch {
	case c.says == isInDoubt:
		if !slices.Contains(c.old.doubts, c) {
			c.old.doubts = append(c.old.doubts, c)
		}
	case c.says == isSame, c.says == mayBeSame && undoubted && a.options.TrustAttributes:
		c.old.match, c.new.match = &c, &c
	case c.says == mayBeSame && undoubted && c.old.probableMatch() == nil:
		c.old.probable = &c
	case c.says == isGone && (fromUser || undoubted && c.old.probableMatch() == nil):
		c.old.gone = &c
	}
}
