package plan

import (
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Masked stands in for a value that may not be printed.
const Masked = "(sensitive value)"

const (
	// shortestEmbedded is the length from which a secret is also looked for
	// inside other values.
	shortestEmbedded = 4
	longestShown     = 60
)

// Secrets holds every value that the plan marks sensitive anywhere. Checking a value's
// own mark is not enough, since a provider's copy of a sensitive argument has none.
type Secrets struct {
	short map[string]bool
	// long is sorted, and no entry starts with another. So the only one that a
	// text can start with is the last that sorts at or before it.
	long []string
	// openings holds the first bytes of each long secret, which rule out most places
	// in a text without a search.
	openings map[opening]bool
}

type opening [shortestEmbedded]byte

func openingOf(text string) (o opening) {
	copy(o[:], text)
	return o
}

func newSecrets(values []string) *Secrets {
	s := &Secrets{short: map[string]bool{}, openings: map[opening]bool{}}
	slices.Sort(values)
	for _, value := range values {
		if len(value) < shortestEmbedded {
			s.short[value] = true
		} else if len(s.long) == 0 || !strings.HasPrefix(value, s.long[len(s.long)-1]) {
			s.long, s.openings[openingOf(value)] = append(s.long, value), true
		}
	}
	return s
}

// In reports whether a text is a secret, or holds one.
func (s *Secrets) In(text string) bool {
	for start := 0; len(s.long) > 0 && start+shortestEmbedded <= len(text); start++ {
		if !s.openings[openingOf(text[start:])] {
			continue
		}
		if i, found := slices.BinarySearch(s.long, text[start:]); found ||
			i > 0 && strings.HasPrefix(text[start:], s.long[i-1]) {
			return true
		}
	}
	return s.short[text]
}

// Quote writes a value for a person, unless it is secret.
func (s *Secrets) Quote(text string) string {
	if s.In(text) {
		return Masked
	}
	if runes := []rune(text); len(runes) > longestShown {
		text = string(runes[:longestShown]) + "..."
	}
	return message.Quote(text)
}

// Path writes the place of a value. The keys of a sensitive map are secret too,
// so a secret's path stops at the argument.
func (s *Secrets) Path(v Value) string {
	if s.In(v.Text) || s.In(v.Path) {
		return message.Visible(ArgumentOf(v.Path))
	}
	return message.Visible(v.Path)
}
