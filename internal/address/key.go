package address

import (
	"cmp"
	"strconv"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Key tells the instances of a resource or module apart. Index(0) and Name("0") are
// different keys. The zero value is for a block with neither count nor for_each.
type Key struct {
	kind  keyKind
	index int
	name  string
}

type keyKind int

const (
	noKey keyKind = iota
	indexKey
	nameKey
)

// Index returns a key as count gives them.
func Index(i int) Key { return Key{kind: indexKey, index: i} }

// Name returns a key as for_each gives them.
func Name(name string) Key { return Key{kind: nameKey, name: name} }

// IsNone reports whether the instance has no key.
func (k Key) IsNone() bool { return k.kind == noKey }

// IsName reports whether the key comes from for_each.
func (k Key) IsName() bool { return k.kind == nameKey }

// Text is the key without brackets or quotes. For an instance with no key it is "0".
func (k Key) Text() string {
	if k.kind == nameKey {
		return k.name
	}
	return strconv.Itoa(k.index)
}

// Position returns the list index that the key could stand for.
func (k Key) Position() (int, bool) {
	i, err := strconv.Atoi(k.Text())
	return i, err == nil && i >= 0 && strconv.Itoa(i) == k.Text()
}

// String is the key as it ends an address.
func (k Key) String() string {
	switch k.kind {
	case indexKey:
		return "[" + k.Text() + "]"
	case nameKey:
		return "[" + message.Quote(k.name) + "]"
	default:
		return ""
	}
}

// Compare orders keys: indexes as numbers, then names as text.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.index, other.index), cmp.Compare(k.name, other.name))
}
