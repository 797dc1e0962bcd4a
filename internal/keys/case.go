package keys

import (
	"slices"
	"strings"
)

// The strings package takes its case mappings from the toolchain, and each version of
// Unicode adds some. A key must not change with the Go that built the provider.

// A caseTable is in order. In each range, every stride-th letter is shifted by delta.
type caseTable []caseRange

type caseRange struct{ first, last, stride, delta rune }

func (t caseTable) apply(letter rune) rune {
	i, _ := slices.BinarySearchFunc(t, letter, func(r caseRange, letter rune) int { return int(r.last - letter) })
	if i < len(t) && t[i].first <= letter && (letter-t[i].first)%t[i].stride == 0 {
		return letter + t[i].delta
	}
	return letter
}

func toLower(text string) string {
	return strings.Map(func(letter rune) rune {
		if letter < 'A' || 'Z' < letter && letter < 0x80 {
			return letter
		}
		return lowerCase.apply(letter)
	}, text)
}

// foldCase maps keys that differ only by case to one text. Going through upper
// case first joins letters with two lower-case forms, such as σ and ς.
func foldCase(key string) string {
	return toLower(strings.Map(func(letter rune) rune {
		if letter < 0x80 {
			return letter
		}
		return upperCase.apply(letter)
	}, key))
}
