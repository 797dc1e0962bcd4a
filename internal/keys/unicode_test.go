package keys

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"unicode"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"
)

// changed digests each character that a mapping changes, with what it becomes.
func changed(mapping func(string) string) string {
	sum := sha256.New()
	for r := range rune(unicode.MaxRune + 1) {
		if text := string(r); mapping(text) != text {
			fmt.Fprintf(sum, "%x=%x,", r, mapping(text))
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}

// These digests are of the mappings that released keys were made with.
func TestTheCaseMappingIsFrozen(t *testing.T) {
	if lower, folded := changed(toLower), changed(foldCase); lower != "12d216d9e1bd1f87" || folded != "c40f596889af6a67" {
		t.Errorf("got %s and %s", lower, folded)
	}
}

// The tables come with golang.org/x/text, which chooses them by the version of Go.
func TestNormalisationChangesNoKey(t *testing.T) {
	got := changed(func(text string) string {
		// The marks on either side show how the character is ordered among others.
		decomposed, among := norm.NFD.String(text), "x\u0345"+text+"\u0334"
		if normal := cty.NormalizeString(among); decomposed != text || normal != "x\u0345"+text+"\u0334" {
			return decomposed + cty.NormalizeString(decomposed) + normal + fmt.Sprint(norm.NFC.PropertiesString(text).CCC())
		}
		return text
	})
	if got != "bff320e5ecff267e" {
		t.Errorf("got %s: Unicode %s normalises some keys otherwise than released builds do. Keep the older tables.",
			got, norm.Version)
	}
}
