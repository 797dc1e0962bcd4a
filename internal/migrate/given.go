package migrate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const oldKeysForm = `Write it as ADDRESS=JSON, as in --old-keys 'aws_iam_user.this=["alice",null,"carol"]': ` +
	`the new key of each old index, or null for one that is gone. For old keys that are not indexes, give an object of old key to new key.`

// OldKeys is the user's word on what the old instances of a collection are.
type OldKeys struct {
	// collection may leave out module keys, to mean every instance.
	collection address.Address
	// newKeys is by the old key's text, and nil for an instance that is gone.
	newKeys map[string]*string
	isList  bool
}

// ParseOldKeys reads the value of --old-keys.
func ParseOldKeys(text string) (OldKeys, error) {
	// A key inside the address may hold "=" too.
	for i, r := range text {
		if r != '=' {
			continue
		}
		if collection, err := address.Parse(text[:i]); err == nil && collection.Last().Key == (address.Key{}) {
			given := OldKeys{collection: collection}
			err := given.decode(text[i+1:])
			return given, err
		}
	}
	return OldKeys{}, message.Error("--old-keys does not start with the address of a resource or module call, and \"=\".", oldKeysForm)
}

func (g *OldKeys) decode(text string) error {
	var list []*givenKey
	entries := map[string]*givenKey{}
	if g.isList = strings.HasPrefix(strings.TrimSpace(text), "["); g.isList && json.Unmarshal([]byte(text), &list) == nil {
		for i, key := range list {
			entries[strconv.Itoa(i)] = key
		}
	} else if json.Unmarshal([]byte(text), &entries) != nil || entries == nil {
		return message.Error(fmt.Sprintf("--old-keys for %s is not a JSON list or object of keys.", g.collection), oldKeysForm)
	}
	g.newKeys = make(map[string]*string, len(entries))
	taken := map[string]bool{}
	for old, key := range entries {
		g.newKeys[cty.NormalizeString(old)] = (*string)(key)
		if key == nil {
			continue
		}
		if taken[string(*key)] {
			return message.Error(fmt.Sprintf("--old-keys for %s gives two instances the key %s.", g.collection, message.Quote(string(*key))), "Give each its own key.")
		}
		taken[string(*key)] = true
	}
	return nil
}

// A givenKey is a string or number in JSON.
type givenKey string

func (k *givenKey) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*k = givenKey(cty.NormalizeString(text))
		return nil
	}
	return json.Unmarshal(data, (*json.Number)(k))
}

func (g OldKeys) covers(c *collection) bool {
	return slices.EqualFunc(g.collection, c.address, func(given, actual address.Step) bool {
		return given.Type == actual.Type && given.Name == actual.Name && (given.Key == address.Key{} || given.Key == actual.Key)
	})
}

// apply matches as the user says, unless the plan shows that to be wrong.
func (g OldKeys) apply(c *collection) error {
	byKey := c.newByKey()
	for _, old := range c.olds {
		key, listed := g.newKeys[old.was.Text()]
		if !listed {
			if g.isList && old.twin == nil {
				return message.Error(fmt.Sprintf("--old-keys for %s has no entry for %s.", g.collection, old.address()),
					"Give the list as it was when last applied, with the items that are now deleted. "+oldKeysForm)
			}
			continue
		}
		var in *instance
		if key != nil {
			in = byKey[*key]
		}
		if err := g.refute(old, in); err != nil {
			return err
		}
		switch {
		case old.partner != nil:
		case in != nil:
			match{old, in, Evidence{ByFlag, "given by --old-keys"}}.accept()
		case key == nil:
			old.gone = "--old-keys says that it is gone"
		default:
			old.gone = fmt.Sprintf("--old-keys calls it %s, which is not among the new keys", message.Quote(*key))
		}
	}
	return nil
}

// refute reports a match that the plan has already made otherwise.
func (g OldKeys) refute(old, in *instance) error {
	known := old
	if old.partner == nil && in != nil && in.partner != nil {
		known = in.partner
	} else if old.partner == nil || old.partner == in {
		return nil
	}
	return message.Error(
		fmt.Sprintf("--old-keys for %s disagrees with the plan, in which %s is %s: %s.", g.collection, known.address(), known.partner.address(), known.evidence.Detail),
		"Check the list against the state. If it is right, write those moved blocks by hand.")
}

// oldKeysFlag writes the flag that would settle the collection, with what is
// known filled in. The blanks are not JSON, so they cannot be left in.
func (c *collection) oldKeysFlag() string {
	olds := slices.Clone(c.olds)
	position := func(old *instance) int { i, _ := old.was.Position(); return i }
	slices.SortStableFunc(olds, func(a, b *instance) int { return position(a) - position(b) })
	isList := true
	for i, old := range olds {
		isList = isList && old.was.Text() == strconv.Itoa(i)
	}
	var entries []string
	for _, old := range olds {
		entry := "<key or null>"
		switch {
		case old.partner != nil:
			entry = jsonString(old.partner.key.Text())
		case old.gone != "" || len(c.news) == 0:
			entry = "null"
		}
		if isList {
			entries = append(entries, entry)
		} else if old.open() {
			entries = append(entries, jsonString(old.was.Text())+":"+entry)
		}
	}
	value := "{" + strings.Join(entries, ",") + "}"
	if isList {
		value = "[" + strings.Join(entries, ",") + "]"
	}
	return "--old-keys '" + strings.ReplaceAll(c.address.String()+"="+value, "'", `'\''`) + "'"
}

// jsonString quotes text for JSON, in ASCII, which a terminal cannot misread.
func jsonString(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '"' || unit == '\\':
			b.WriteString(`\` + string(rune(unit)))
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&b, `\u%04x`, unit)
		default:
			b.WriteByte(byte(unit))
		}
	}
	return `"` + b.String() + `"`
}
