package message

import (
	"strings"

	"github.com/agext/levenshtein"
)

// DidYouMean returns a sentence, with a leading space, that proposes the
// candidate nearest to a misspelt name. It is empty if none is near.
func DidYouMean(name string, candidates []string) string {
	best, bestDistance := "", min(3, len(name)/2+1)
	for _, candidate := range candidates {
		distance := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil)
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return " Did you mean " + Quote(best) + "?"
}
