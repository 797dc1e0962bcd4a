package match

// A source is a kind of evidence.
type source struct {
	name string
	// find looks at one collection, and findInPlan at all of them together. A
	// source has one or the other.
	find       func(*collection) []claim
	findInPlan func(*analysis) []claim
	vetoes     []veto
	// together means that one vetoed claim drops all of the collection's claims.
	together bool
	// weak means that a vetoed claim does not put its instance in doubt.
	weak bool
	// fromUser means that a claim which the plan contradicts is an error.
	fromUser bool
}

// A veto returns a reason against a claim, or "".
type veto struct {
	name    string
	against func(claim) string
}

var (
	otherName          = veto{"other name", hasOtherName}
	valueGoesElsewhere = veto{"value goes elsewhere", uniqueValueGoesElsewhere}
	resemblesAnother   = veto{"resembles another", looksLikeAnother}
	equalsAnother      = veto{"equals another", isEqualToAnother}
	otherNumber        = veto{"other number", hasOtherNumber}
	siblingDisagrees   = veto{"sibling disagrees", siblingShowsOtherwise}
	keysMayDiffer      = veto{"keys may differ", siblingMayBeKeyedOtherwise}
)

// The sources, strongest first. Each list also ranks above the lists after it.
var (
	// direct evidence is about one collection. All of it is recorded before any match is
	// passed to another collection, so that a relayed match cannot overrule it.
	direct = []source{
		{name: "import", find: findImports},
		{name: "renamed", find: findRenamedKeys},
		{name: "rename flag", find: findRenames},
		{name: "key", find: findKeys, vetoes: []veto{otherName, valueGoesElsewhere}},
		{name: "shift", find: findShifts},
		{name: "old keys", find: findOldKeys, vetoes: []veto{equalsAnother}, fromUser: true},
		{name: "moved block", find: findExistingMoves},
	}
	// relayed evidence passes matches from one collection to another. It is asked
	// after the direct evidence, and again after each circumstantial source.
	relayed = []source{
		{name: "reference", find: findReferences, vetoes: []veto{otherName, valueGoesElsewhere}, weak: true},
		{name: "sibling", find: findSiblings, vetoes: []veto{otherName, resemblesAnother, keysMayDiffer}, together: true},
	}
	// circumstantial evidence could be a coincidence, so a sibling can veto it.
	circumstantial = []source{
		{name: "label", find: findLabels, vetoes: []veto{siblingDisagrees}, weak: true},
		{name: "part of the key", find: findPartialKeys, vetoes: []veto{siblingDisagrees}, weak: true},
		{name: "held ID", find: findHeldIDs, vetoes: []veto{siblingDisagrees}, weak: true},
		{name: "keyed_count", find: findAdoptions, vetoes: []veto{siblingDisagrees}, weak: true},
		{name: "equal attributes", find: findEquals, vetoes: []veto{siblingDisagrees, otherNumber}, weak: true},
	}
	betweenBlocks = []source{
		{name: "import in another block", findInPlan: findImportsElsewhere},
		{name: "old keys in another block", findInPlan: findOldKeysElsewhere, fromUser: true},
		{name: "another block", findInPlan: findInOtherBlocks},
		{name: "sibling in another block", findInPlan: findSiblingsElsewhere},
		{name: "lookalike in another block", findInPlan: findLookalikesElsewhere},
		{name: "renamed block", findInPlan: findRenamedBlocks},
	}
	leftovers = []source{
		{name: "namesake", find: findNamesakes},
		{name: "name is gone", find: findNamesGone},
		{name: "key is retired", find: findRetiredKeys},
		{name: "target is gone", find: findTargetsGone},
		{name: "sibling is gone", find: findSiblingsGone},
		{name: "nothing is left", find: findNothingLeft},
		{name: "similar key", find: findSimilarKeys},
		{name: "sibling is in doubt", find: findSiblingsInDoubt},
		{name: "key is not listed", find: findUnlistedKeys},
	}
)
