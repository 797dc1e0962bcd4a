package migrate

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// shortestInfix is the length from which a word counts even when it is run
// together with others, as in a storage account's name.
const shortestInfix = 4

// words splits text at whatever is not a letter or digit, and drops its case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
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
	return len(word) >= shortestInfix && !strings.ContainsFunc(word, unicode.IsDigit) || slices.Contains(words(value), word)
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

// showsPosition reports whether a value holds the instance's index, counted
// from 0 or from 1, as "web-01" and "10.0.1.0/24" do.
func showsPosition(in *instance, value string) bool {
	position, ok := in.was.Position()
	return ok && slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return r < '0' || r > '9' }), func(digits string) bool {
		number, err := strconv.Atoi(digits)
		return err == nil && (number == position || number == position+1)
	})
}
