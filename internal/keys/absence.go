package keys

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// An absence is a group of attributes that are missing for the same reason. Grouping
// them keeps one bad CSV header from being reported once for every row.
type absence struct {
	places []string
	cause  string
}

// recentAbsences is how many groups a new absence is compared with.
const recentAbsences = 20

func (k *keyer) recordAbsence(place, cause string) {
	for i := max(0, len(k.absences)-recentAbsences); i < len(k.absences); i++ {
		if a := &k.absences[i]; a.cause == cause {
			a.places = append(a.places, place)
			return
		}
	}
	k.absences = append(k.absences, absence{places: []string{place}, cause: cause})
}

func (k *keyer) reportAbsences() {
	for _, a := range k.absences {
		k.problems.Add(fmt.Sprintf("%s %s absent.", message.List(a.places),
			message.Plural(len(a.places), "is", "are")), a.cause)
	}
}

// explainAbsence says why an item has nothing at a path. It is for the cases that
// damagedName does not explain.
func explainAbsence(p path, found lookup, siblings []item) string {
	const remedy = "Add it, correct the key, or set if_null to the text that should stand for it."
	wanted, names := found.rest[0].name, memberNames(found.value)
	if cause := misplacedHeader(wanted, siblings); cause != "" {
		return cause
	}
	switch guess := message.DidYouMean(wanted, names); {
	case guess != "":
		return strings.TrimSpace(guess) + " " + remedy
	case p.malformed && strings.ContainsAny(p.source, ".["):
		return fmt.Sprintf("No attribute has exactly the name %s, and it is not a valid path. "+
			`Write a name with punctuation in brackets: "tags[\"a.b/c\"]".`, message.Quote(p.source))
	case len(names) == 0:
		return remedy
	case len(found.taken) == 0 && isAllText(found.value):
		// In a CSV file with no header, the names are a row of data, which may hold
		// secrets.
		return remedy + " If this is a CSV file, check that its first line is the header."
	default:
		return fmt.Sprintf("%s The attributes there are %s.", remedy, message.List(message.QuoteAll(names)))
	}
}

func explainBlocked(place string, found lookup) (fact, remedy string) {
	fact = fmt.Sprintf("%s is %s, so it has no %s.",
		place, describe(found.value), strings.TrimPrefix(found.rest[0].String(), "."))
	switch {
	case found.value.Type().IsSetType():
		return fact, "A set has no positions or names. End the path at the set."
	case isSequence(found.value.Type()):
		return fact, "If this list holds the items, pass the list itself. For lists inside items, use expand."
	case len(found.taken) == 0:
		return fact, "Make every item an object. A list of strings or numbers needs no key."
	default:
		return fact, "Shorten the path, or correct the item."
	}
}
