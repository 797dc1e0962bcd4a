package match

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// An attribute is a path that the instances of a collection have values at. Each exists
// once, so pointers to them can be compared.
type attribute struct {
	place
	// order sorts an instance's features.
	order int
	// references lists what the attribute's argument refers to in the configuration.
	references []string
	// configured is false for a default, and inside a dynamic block.
	configured bool
	// forces is set if changing it is known to replace the object.
	forces bool
	// followsPosition is set if the old values go up in step with the old keys.
	followsPosition bool
	// cycles is set if the old values repeat in a cycle, as element(zones, count.index)
	// does.
	cycles bool

	isName, isOwnName, isOwner, isSetting, isPort, isZone bool
}

// A place is a path in an object. For a module instance, resource says which of
// the blocks inside it the object belongs to.
type place struct{ resource, path string }

// A plan does not say which attribute is an object's identity, so these patterns guess
// it from the attribute's name.
var (
	ownNamePath = regexp.MustCompile(`(?i)(^|\.)(name|username|user_name|login|email|bucket|identifier)$`)
	namePath    = regexp.MustCompile(`(?i)(^|[._])(name|username|user|login|email|bucket|host|hostname|identifier|title)$`)
	ownerPath   = regexp.MustCompile(`(?i)(^|[._])(owner|member|principal|domain|customer|tenant)$`)
	zonePath    = regexp.MustCompile(`(?i)(^|[._])(zones?(\[0])?|az|availability_domain|subnet_id)$`)
	portPath    = regexp.MustCompile(`(?i)(^|[._])ports?(\[\d+])?$`)
	settingPath = regexp.MustCompile(`(?i)(^|[._])(size|type|class|sku|tier|version|memory|cpus?|cores|gb|capacity|` +
		`replicas|count|length|ttl|timeout|weight|flavou?r|shape|image|ami)$`)
	sizeValue = regexp.MustCompile(`(?i)^(true|false|([\w.]+[.-])?\d*x*(nano|micro|tiny|small|medium|large))$`)
	// These arguments exist to force replacement.
	forcingArguments = []string{"triggers_replace", "triggers", "keepers"}
)

func newAttribute(at place, order int, block plan.Block) *attribute {
	a := &attribute{
		place: at, order: order, forces: slices.Contains(forcingArguments, plan.ArgumentOf(at.path)),
		isName: namePath.MatchString(at.path), isOwnName: ownNamePath.MatchString(at.path),
		isOwner: ownerPath.MatchString(at.path), isSetting: settingPath.MatchString(at.path),
		isPort: portPath.MatchString(at.path), isZone: zonePath.MatchString(at.path),
	}
	a.references, a.configured = block.Arguments[plan.ArgumentOf(at.path)]
	return a
}

// A feature is a known value at an attribute.
type feature struct {
	attribute *attribute
	value     string
}

// A rank is how likely a feature is to be what identifies an instance.
type rank int

const (
	noRank rank = iota
	settingRank
	textRank
	// ownerRank is for a person or party, such as an owner. It may be the item's
	// identity, or only a property of it.
	ownerRank
	nameRank
)

func (f feature) rank() rank {
	_, notNumber := strconv.ParseFloat(f.value, 64)
	switch {
	case f.attribute.isName:
		return nameRank
	case f.attribute.isOwner:
		return ownerRank
	case f.isSetting() || notNumber == nil && !f.attribute.isPort:
		return settingRank
	default:
		return textRank
	}
}

// isSetting reports whether the feature is the kind that people edit, and that
// two items may well exchange.
func (f feature) isSetting() bool { return f.attribute.isSetting || sizeValue.MatchString(f.value) }

// list returns the list that the attribute's argument reads its item from, such as
// var.users for var.users[count.index]. It is empty if the argument also uses the index
// in another way. indexed is false if the argument uses neither count nor each.
func (a *attribute) list() (list string, indexed bool) {
	for i, reference := range a.references {
		found := reference
		switch reference {
		case "each.value":
		case "count.index", "each.key":
			found = referenceBefore(a.references, i)
		default:
			continue
		}
		if found == "" || indexed && found != list {
			return "", true
		}
		list, indexed = found, true
	}
	return list, indexed
}

// referenceBefore returns the variable or local that comes just before
// references[i]. A plan lists var.a.b as var.a.b and then var.a.
func referenceBefore(references []string, i int) string {
	if i == 0 || !strings.HasPrefix(references[i-1], "var.") && !strings.HasPrefix(references[i-1], "local.") {
		return ""
	}
	for i--; i > 0 && references[i-1] != references[i] && plan.IsUnder(references[i-1], references[i]); {
		i--
	}
	return references[i]
}
