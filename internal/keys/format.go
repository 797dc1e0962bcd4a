package keys

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const (
	listJoiner = ","
	// escapeAlphabet is what percent-encoding writes. A separator is
	// recognisable only if it has some other character.
	escapeAlphabet = "%0123456789ABCDEFabcdef"
)

// format writes parts as a key. While an option that affects the text is unknown, it
// writes their encoding instead, so that equal parts still clash and no others do.
func (k *keyer) format(it *item, parts []part) (string, bool) {
	switch {
	case !k.spec.textKnown():
		return encode(parts), true
	case k.spec.hash != 0:
		sum := sha256.Sum256([]byte(encode(parts)))
		return hex.EncodeToString(sum[:])[:k.spec.hash], true
	}
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = k.formatPart(p)
	}
	joined := strings.Join(texts, k.spec.separator)
	key := cty.NormalizeString(joined)
	if !k.spec.escape {
		return key, true
	}
	// The two ways in which escaped text could still run together.
	if key != joined {
		k.problems.Add(
			fmt.Sprintf("The key of %s has a combining character that merges with the separator or an escape.", it.place()),
			"Remove the character, or set hash.")
		return "", false
	}
	commaOnly := strings.Trim(k.spec.separator, escapeAlphabet+listJoiner) == ""
	if commaOnly && slices.ContainsFunc(parts, func(p part) bool { return len(p.members) > 1 }) {
		k.problems.Add(
			fmt.Sprintf("The key of %s holds a list, whose commas escape cannot tell from the separator %s.",
				it.place(), message.Quote(k.spec.separator)),
			"Choose another separator, or set hash.")
		return "", false
	}
	return key, true
}

func (k *keyer) formatPart(p part) string {
	if p.kind == textPart {
		return k.escaped(p.text)
	}
	texts := make([]string, len(p.members))
	for i, element := range p.members {
		texts[i] = element.text
	}
	slices.Sort(texts)
	for i := range texts {
		texts[i] = k.escaped(texts[i])
	}
	return strings.Join(texts, listJoiner)
}

// escaped encodes each character of the separator, not only whole occurrences:
// with "--", the parts "a-", "b" and "a", "-b" would otherwise run together.
func (k *keyer) escaped(s string) string {
	if !k.spec.escape {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if r != '%' && r != ',' && !strings.ContainsRune(k.spec.separator, r) {
			b.WriteRune(r)
			continue
		}
		for _, octet := range []byte(string(r)) {
			b.WriteString(k.folded(fmt.Sprintf("%%%02X", octet)))
		}
	}
	return b.String()
}

// encode writes parts so that they can be read back in only one way. This is
// the text that hash digests.
func encode(parts []part) string {
	var b strings.Builder
	for _, p := range parts {
		b.WriteString(p.encoded())
	}
	return b.String()
}

func (p part) encoded() string {
	if p.kind == textPart {
		return encodeText(p.text)
	}
	tag := "l"
	members := make([]string, len(p.members))
	for i, m := range p.members {
		members[i] = m.encoded()
	}
	if p.kind == recordPart {
		tag = "o"
		for i, m := range p.members {
			members[i] = encodeText(m.name) + members[i]
		}
	}
	slices.Sort(members)
	return tag + strconv.Itoa(len(members)) + ":" + strings.Join(members, "")
}

func encodeText(s string) string { return "s" + strconv.Itoa(len(s)) + ":" + s }
