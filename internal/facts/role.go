package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A role is what a value is to the object whose argument it reaches. The source has no
// provider's schema, so the role goes by the argument's name.
type role int

// The roles, from the least telling to the most.
const (
	// decides is for a value that only chooses between others.
	decides role = iota
	// hidden is for one that is kept out of the state, as by a write-only argument.
	hidden
	// describes is for a description, and stored for any other argument that the state holds.
	describes
	stored
	// attaches is for a port, or the ID of another object. Several together may tell an
	// object from the rest.
	attaches
	replaces
	names
)

func oneOf(words string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(strings.Fields(words), "|") + ")$")
}

var (
	namingArgument = oneOf(
		"name name_prefix user_?name user_principal_name login email hostname identifier slug filename")
	replacingArgument = oneOf("triggers triggers_replace keepers rule_number cidr_block address_prefix(es)?")
	attachingArgument = oneOf(`\w+_(id|arn|name) (\w+_)?(port|cidr_blocks?) protocol self type ` +
		"user group role member bucket project repository branch region subnetwork url")
	settingArgument = oneOf(`\w*(image|ami|kms|key|sku|zone|template|display|friendly|full|first|last|given|family)_\w+`)
	secretName      = regexp.MustCompile(
		`(?i)(pass(word|wd|phrase)|secret|token|credential|(private|api|access|license)_?key|_code)s?$`)
)

// roleOf takes the nested blocks that an argument is in, the outermost first.
func roleOf(b *config.Block, nested []string, argument string) role {
	// A function's function_name is its own, and so is a bucket's bucket.
	thing, _, _ := strings.Cut(argument, "_")
	isOwn := b.Type == "resource" && strings.HasSuffix(b.Labels[0], "_"+thing) && !secretName.MatchString(argument) &&
		slices.Contains([]string{"", "_name", "_id", "_identifier"}, argument[len(thing):]) && argument != "policy"
	isAttaching := attachingArgument.MatchString(argument) && !settingArgument.MatchString(argument)
	switch {
	case b.Type == "ephemeral" || strings.HasSuffix(argument, "_wo"),
		slices.Contains(nested, "provisioner") || slices.Contains(nested, "connection"):
		return hidden
	case argument == "description":
		return describes
	case len(nested) > 0 && (nested[0] != "metadata" || argument != "name"):
		return stored
	case namingArgument.MatchString(argument) || isOwn:
		return names
	case replacingArgument.MatchString(argument), isAttaching && strings.Contains(b.Labels[0], "_"+argument+"_"):
		// A branch_protection is told by its branch.
		return replaces
	case isAttaching:
		return attaches
	}
	return stored
}

// isSecretArgument reports whether a provider is likely to mask an argument.
func isSecretArgument(b *config.Block, argument string) bool {
	holdsSecrets := strings.Contains(b.Labels[0], "sensitive") || strings.Contains(b.Labels[0], "secret")
	return secretName.MatchString(argument) || holdsSecrets && roleOf(b, nil, argument) == stored
}

// blocksAround returns the types of the nested blocks that a reference is in, the
// outermost first. A dynamic block counts as what it makes.
func blocksAround(site Site) (types []string) {
	for _, parent := range slices.Backward(site.Parents) {
		switch b, ok := parent.(*hclsyntax.Block); {
		case !ok || b == site.TopLevel() || b.Type == "content":
		case IteratorOf(b) != "":
			types = append(types, b.Labels[0])
		default:
			types = append(types, b.Type)
		}
	}
	return slices.Clip(types)
}

// isMetaArgument reports whether a reference is in an argument for the CLI itself.
func isMetaArgument(site Site) bool {
	argument, around := site.Argument()
	return slices.Contains(blocksAround(site), "lifecycle") ||
		around == site.TopLevel() && slices.Contains([]string{"count", "depends_on", "provider", "providers"}, argument)
}

// ignoresChanges reports whether a block keeps the first value of an argument.
func ignoresChanges(b *config.Block, argument string) bool {
	return slices.ContainsFunc(b.Body.Blocks, func(lifecycle *hclsyntax.Block) bool {
		ignored, ok := lifecycle.Body.Attributes["ignore_changes"]
		return ok && slices.ContainsFunc(ignored.Expr.Variables(), func(t hcl.Traversal) bool {
			return t.RootName() == argument || t.RootName() == "all"
		})
	})
}
