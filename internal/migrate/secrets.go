package migrate

import "github.com/keyedtf/terraform-provider-keyed/internal/message"

const (
	masked = "(sensitive value)"
	// shortestEmbedded is the length from which a secret is also looked for
	// inside other values.
	shortestEmbedded = 4
	longestShown     = 60
)

// secrets holds every value that the plan marks sensitive anywhere. Marks are
// not enough, since a provider's copy of an argument has none.
type secrets struct {
	values  map[string]bool
	lengths map[int]bool
}

func (s *secrets) add(value string) {
	if s.values == nil {
		s.values, s.lengths = map[string]bool{}, map[int]bool{}
	}
	s.values[value] = true
	if len(value) >= shortestEmbedded {
		s.lengths[len(value)] = true
	}
}

func (s *secrets) in(text string) bool {
	for length := range s.lengths {
		for start := 0; start+length <= len(text); start++ {
			if s.values[text[start:start+length]] {
				return true
			}
		}
	}
	return s.values[text]
}

// value writes a feature's value for a person.
func (s *secrets) value(f feature) string {
	if s.in(f.value) {
		return masked
	}
	if runes := []rune(f.value); len(runes) > longestShown {
		return message.Quote(string(runes[:longestShown]) + "...")
	}
	return message.Quote(f.value)
}

// path writes a feature's place. The keys of a sensitive map are secret too.
func (s *secrets) path(f feature) string {
	if s.in(f.value) || s.in(f.attribute.path) {
		return message.Visible(f.attribute.argument())
	}
	return message.Visible(f.attribute.path)
}
