package match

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
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

const oldKeysForm = `Write it as ADDRESS=JSON, as in --old-keys 'aws_iam_user.this=["alice",null,"carol"]': ` +
	`the new key of each old index, or null for one that is gone. ` +
	`For old keys that are not indexes, give an object of old key to new key. ` +
	`For an instance that goes to another block, give its whole new address.`

// blank marks what the user must fill in. It is not JSON, so a flag that still has one
// is refused.
const blank = "<key or null>"

// OldKeys is one --old-keys flag: the user's statement of each old instance's new key.
type OldKeys struct {
	// collection may leave out module keys, to mean every instance.
	collection address.Address
	// newKeys maps an old key's text to the new key, or to nil for an instance that is
	// gone.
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
		if collection, err := address.Parse(text[:i]); err == nil && collection.Last().Key.IsNone() {
			given := OldKeys{collection: collection}
			err := given.decode(text[i+1:])
			return given, err
		}
	}
	return OldKeys{}, message.Error(
		"--old-keys does not start with the address of a resource or module call, and \"=\".", oldKeysForm)
}

func (g *OldKeys) decode(text string) error {
	if strings.Contains(text, blank) {
		return message.Error(fmt.Sprintf("--old-keys for %s still has a blank in it.", g.collection),
			"Replace each "+blank+" with the instance's new key, in quotes, or with null to have the instance destroyed.")
	}
	var list []*givenKey
	entries := map[string]*givenKey{}
	if g.isList = strings.HasPrefix(strings.TrimSpace(text), "["); g.isList && json.Unmarshal([]byte(text), &list) == nil {
		for i, key := range list {
			entries[strconv.Itoa(i)] = key
		}
	} else if json.Unmarshal([]byte(text), &entries) != nil || entries == nil {
		return message.Error(fmt.Sprintf("--old-keys for %s is not a JSON list or object of keys.",
			g.collection), oldKeysForm)
	}
	g.newKeys = make(map[string]*string, len(entries))
	taken := map[string]bool{}
	for old, key := range entries {
		g.newKeys[cty.NormalizeString(old)] = (*string)(key)
		if key == nil {
			continue
		}
		if taken[string(*key)] {
			return message.Error(fmt.Sprintf("--old-keys for %s gives two instances the key %s.",
				g.collection, message.Quote(string(*key))), "Give each its own key.")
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

func (g OldKeys) covers(at address.Address) bool {
	return len(g.collection) == len(at) && g.collection.Contains(at)
}

// newKeysFromFlags returns the new key that --old-keys gives each old instance of the
// collection. The key is nil for an instance that is gone.
func (c *collection) newKeysFromFlags() map[*instance]*string {
	given := map[*instance]*string{}
	for _, g := range filter(c.options.OldKeys, func(g OldKeys) bool { return g.covers(c.address) }) {
		for _, old := range c.olds {
			if key, listed := g.newKeys[originalKey(old)]; listed {
				given[old] = key
			}
		}
	}
	return given
}

const givenByFlag = "given by --old-keys"

// findOldKeys makes the claims of --old-keys whose new keys are in the same collection.
func findOldKeys(c *collection) []claim {
	var claims []claim
	given := c.newKeysFromFlags()
	for _, old := range c.olds {
		switch key, listed := given[old]; {
		case !listed:
		case key == nil:
			claims = append(claims, gone(old, "--old-keys says that it is gone"))
		case c.newByKey[*key] != nil:
			claims = append(claims, same(old, c.newByKey[*key], ByFlag, givenByFlag))
		case old.match != nil:
			claims = append(claims, gone(old, "")) // This contradicts the match, so the resolver refuses it.
		}
	}
	return claims
}

// findOldKeysElsewhere makes the remaining claims of --old-keys. Each entry is a whole
// address, a key that one other block of the module has gained, or else an item that is
// gone.
func findOldKeysElsewhere(a *analysis) []claim {
	if len(a.options.OldKeys) == 0 {
		return nil
	}
	_, unmatchedNew := a.unaccountedFor()
	byName := map[string][]*instance{}
	inModule := func(in *instance, key string) string {
		return in.address().Module().String() + " " + in.typeName() + " " + key
	}
	for _, in := range unmatchedNew {
		byName[in.address().String()] = []*instance{in}
		byName[inModule(in, in.key.Text())] = append(byName[inModule(in, in.key.Text())], in)
	}
	var claims []claim
	for _, c := range a.visited {
		given := c.newKeysFromFlags()
		for _, old := range c.olds {
			key := given[old]
			if key == nil || c.newByKey[*key] != nil {
				continue
			}
			found := byName[inModule(old, *key)]
			at, err := address.Parse(*key)
			isAddress := err == nil && at.Last().Type == old.typeName()
			if isAddress {
				found = byName[at.String()]
			}
			switch {
			case len(found) == 1:
				claims = append(claims, same(old, found[0], ByFlag, givenByFlag))
			case len(found) > 1:
				claims = append(claims, inDoubt(old, nil,
					fmt.Sprintf("several blocks gain the key %s, so --old-keys must give the whole address", message.Quote(*key))))
			case isAddress:
				claims = append(claims, inDoubt(old, nil,
					fmt.Sprintf("--old-keys calls it %s, which the plan does not create", at)))
			default:
				claims = append(claims, gone(old,
					fmt.Sprintf("--old-keys calls it %s, which is not among the new keys", message.Quote(*key))))
			}
		}
	}
	return claims
}

// refuse returns the error for an --old-keys entry that the plan contradicts, or nil if
// there is no reason.
func refuse(c claim, reason string) error {
	if reason == "" {
		return nil
	}
	return message.Error(fmt.Sprintf("--old-keys for %s disagrees with the plan, in which %s.",
		c.old.collection.address, reason),
		"Check the list against the state. If it is right, write those moved blocks by hand.")
}

// checkOldKeys reports a flag that names nothing, or a list that is too short.
func (a *analysis) checkOldKeys() error {
	for _, g := range a.options.OldKeys {
		covered := filter(a.visited, func(c *collection) bool { return g.covers(c.address) })
		for _, c := range covered {
			for _, old := range c.olds {
				if err := a.checkKind(old, g.newKeys[originalKey(old)]); err != nil {
					return err
				}
				if _, listed := g.newKeys[originalKey(old)]; g.isList && !listed && old.sameAddress == nil {
					return message.Error(fmt.Sprintf("--old-keys for %s has no entry for %s.", g.collection, old.address()),
						"Give the list as it was when last applied, with the items that are now deleted. "+oldKeysForm)
				}
			}
		}
		if len(covered) == 0 && !slices.ContainsFunc(a.plan.Objects,
			func(o *plan.Object) bool { return g.collection.Contains(o.Previous) }) {
			var names []string
			for _, c := range a.visited {
				names = append(names, c.address.String())
			}
			return message.Error(
				fmt.Sprintf("--old-keys names %s, which is not in the plan.%s",
					g.collection, message.DidYouMean(g.collection.String(), names)),
				"Give the address as it will be: inside a module that moves too, use the module's new key.")
		}
	}
	return nil
}

// checkKind refuses the address of something that an instance cannot become. Taken for a key
// that no block gains, it would have the instance destroyed.
func (a *analysis) checkKind(old *instance, key *string) error {
	if key == nil || old.collection.newByKey[*key] != nil {
		return nil
	}
	at, err := address.Parse(*key)
	if err == nil && at.Last().Type != old.typeName() &&
		slices.ContainsFunc(a.plan.Objects, func(o *plan.Object) bool { return at.Contains(o.Address) }) {
		return message.Error(fmt.Sprintf("--old-keys calls %s %s, but it cannot become another kind of thing.",
			old.address(), at),
			"Give a module call the address of a module call, and a resource that of a resource of its type.")
	}
	return nil
}

// oldKeysFlag writes the flag that would settle the collection, with the matches
// filled in. Whether an instance is to be destroyed is left for the user to say.
func (c *collection) oldKeysFlag() string {
	olds := slices.Clone(c.olds)
	position := func(old *instance) int { i, _ := old.originalKey.Position(); return i }
	slices.SortStableFunc(olds, func(a, b *instance) int { return position(a) - position(b) })
	isList := true
	for i, old := range olds {
		isList = isList && originalKey(old) == strconv.Itoa(i)
	}
	var entries []string
	for _, old := range olds {
		entry := blank
		if in := old.matched(); in != nil {
			entry = jsonString(c.nameFor(in))
		}
		if isList {
			entries = append(entries, entry)
		} else if old.undecided() {
			entries = append(entries, jsonString(originalKey(old))+":"+entry)
		}
	}
	value := "{" + strings.Join(entries, ",") + "}"
	if isList {
		value = "[" + strings.Join(entries, ",") + "]"
	}
	return "--old-keys " + message.ShellQuote(c.address.String()+"="+value)
}

// nameFor is what --old-keys calls a new instance.
func (c *collection) nameFor(in *instance) string {
	if in.collection == c {
		return in.key.Text()
	}
	return in.address().String()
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
