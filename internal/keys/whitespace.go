package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// invisible holds the characters that show as nothing or pass for a space.
// Trimming makes it part of the key format, so it is written out here rather
// than taken from Unicode tables that change with Go.
var invisible = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x001f, Stride: 1},
		{Lo: 0x007f, Hi: 0x00a0, Stride: 1},
		{Lo: 0x00ad, Hi: 0x00ad, Stride: 1},
		{Lo: 0x034f, Hi: 0x034f, Stride: 1},
		{Lo: 0x061c, Hi: 0x061c, Stride: 1},
		{Lo: 0x115f, Hi: 0x1160, Stride: 1},
		{Lo: 0x1680, Hi: 0x1680, Stride: 1},
		{Lo: 0x180e, Hi: 0x180e, Stride: 1},
		{Lo: 0x2000, Hi: 0x200f, Stride: 1},
		{Lo: 0x2028, Hi: 0x202f, Stride: 1},
		{Lo: 0x205f, Hi: 0x206f, Stride: 1},
		{Lo: 0x3000, Hi: 0x3000, Stride: 1},
		{Lo: 0x3164, Hi: 0x3164, Stride: 1},
		{Lo: 0xfeff, Hi: 0xfeff, Stride: 1},
		{Lo: 0xffa0, Hi: 0xffa0, Stride: 1},
	},
	R32:         []unicode.Range32{{Lo: 0xe0000, Hi: 0xe007f, Stride: 1}},
	LatinOffset: 3,
}

var characterNames = map[rune]string{
	' ':    "a space",
	'\t':   "a tab",
	'\n':   "a line break",
	'\r':   "a carriage return",
	0x00a0: "a no-break space (U+00A0)",
	0x200b: "a zero-width space (U+200B)",
	0xfeff: "a byte-order mark (U+FEFF)",
}

func isInvisible(r rune) bool { return unicode.Is(invisible, r) }

func isBlank(r rune) bool { return r == ' ' || isInvisible(r) }

func trim(s string) string { return strings.TrimFunc(s, isBlank) }

// clean applies the whitespace option to the text at a place.
func (k *keyer) clean(s string, place func() string) (string, bool) {
	if k.spec.whitespace == whitespaceKeep {
		return s, true
	}
	trimmed := trim(s)
	if inside := strings.IndexFunc(trimmed, isInvisible); inside >= 0 {
		r, _ := utf8.DecodeRuneInString(trimmed[inside:])
		k.problems.Add(k.blankFact(place(), "contains", r, s),
			`Remove it, or set whitespace = "keep" if it belongs in the key. "trim" cleans only the ends.`)
		return "", false
	}
	if trimmed == s || k.spec.whitespace == whitespaceTrim {
		return trimmed, true
	}
	verb := "starts with"
	r, _ := utf8.DecodeRuneInString(s)
	if !isBlank(r) {
		verb = "ends with"
		r, _ = utf8.DecodeLastRuneInString(s)
	}
	k.problems.Add(k.blankFact(place(), verb, r, s), `Remove it, or set whitespace = "trim" to leave it out of the key.`)
	return "", false
}

func (k *keyer) blankFact(place, verb string, r rune, s string) string {
	name, ok := characterNames[r]
	if !ok {
		name = fmt.Sprintf("an invisible character (%U)", r)
	}
	// Hashed text does not show in a key, so it may be a secret.
	if k.spec.hash != 0 || len(s) > limit.KeyBytes {
		return fmt.Sprintf("%s %s %s.", place, verb, name)
	}
	return fmt.Sprintf("%s %s %s: %s.", place, verb, name, message.Quote(s))
}
