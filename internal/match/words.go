package match

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// shortestInfix is the length from which a word is also found inside a longer one, as in
// a storage account's name, which has no punctuation.
const shortestInfix = 4

// words splits text at whatever is not a letter or digit, and drops its case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// A keyText is a key, made ready to be looked for in values.
type keyText struct {
	text  string
	words []string
}

func textOf(in *instance) keyText {
	text := in.key.Text()
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	return keyText{text, words(text)}
}

// isIn reports whether a value holds the whole key, in any punctuation.
func (k keyText) isIn(value string) bool {
	if len(k.words) == 0 {
		return value == k.text
	}
	value = strings.ToLower(value)
	return !slices.ContainsFunc(k.words, func(word string) bool { return !holdsWord(value, word) })
}

func holdsWord(value, word string) bool {
	if !strings.Contains(value, word) {
		return false
	}
	return len(word) >= shortestInfix && !strings.ContainsFunc(word, unicode.IsDigit) ||
		slices.Contains(words(value), word)
}

// hasPart reports whether a value is a run of the key's words, as each
// attribute of a composite key is.
func (k keyText) hasPart(value string) bool {
	if len(k.words) < 2 || len(value) > len(k.text) {
		return false
	}
	part := words(value)
	for start := 0; len(part) > 0 && start+len(part) <= len(k.words); start++ {
		if slices.Equal(k.words[start:start+len(part)], part) {
			return true
		}
	}
	return false
}

func isDigits(word string) bool { return strings.Trim(word, "0123456789") == "" }

// A keyIndex files each key under its rarest word, to find the keys that a value
// holds without trying them all.
type keyIndex map[string][]keyText

func indexKeys(instances []*instance) keyIndex {
	keys, uses := make([]keyText, len(instances)), map[string]int{}
	for i, in := range instances {
		keys[i] = textOf(in)
		for _, word := range keys[i].words {
			uses[word]++
		}
	}
	ix := keyIndex{}
	for _, key := range keys {
		if len(key.words) > 0 {
			rarest := slices.MinFunc(key.words, func(a, b string) int { return uses[a] - uses[b] })
			ix[rarest] = append(ix[rarest], key)
		}
	}
	return ix
}

// mayBeIn reports whether a value may hold one of the keys. To stay linear, it
// says yes where many keys have one of the value's words as their rarest.
func (ix keyIndex) mayBeIn(value string) bool {
	const mostCompared = 256
	return slices.ContainsFunc(words(value), func(word string) bool {
		return len(ix[word]) > mostCompared ||
			slices.ContainsFunc(ix[word], func(key keyText) bool { return key.isIn(value) })
	})
}
