package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// wholeItem is the path to an item itself.
const wholeItem = "*"

// KeyPaths are the attributes to name one block's family by.
type KeyPaths struct {
	Block address.Address
	Paths [][]string
}

// ParseKeyPaths reads the value of --key.
func ParseKeyPaths(text string) (KeyPaths, error) {
	cut := strings.LastIndexByte(text, '=')
	block, err := address.Parse(text[:max(cut, 0)])
	given := KeyPaths{Block: block}
	for path := range strings.SplitSeq(text[cut+1:], ",") {
		steps := strings.Split(path, ".")
		if text[cut+1:] == wholeItem {
			steps = nil
		}
		if err != nil || slices.ContainsFunc(steps, func(step string) bool { return !isStep(step) }) {
			return KeyPaths{}, errors.New("write it as ADDRESS=PATH or ADDRESS=PATH,PATH, as in aws_iam_user.this=team,name")
		}
		given.Paths = append(given.Paths, steps)
	}
	return given, nil
}

// isStep reports whether a key's path may have a step: an attribute, or an index into a tuple.
func isStep(step string) bool {
	_, isIndex := address.Name(step).Position()
	return isIndex || hclsyntax.ValidIdentifier(step)
}

// familiesNamed returns the family at an address, in each root that has one there.
func (s survey) familiesNamed(flag string, at address.Address, problems *message.Problems) (found []*facts.Family) {
	var names []string
	isDeclared := false
	for _, r := range s.roots {
		if f := r.tree.FamilyAt(at); f != nil {
			found = append(found, f)
		}
		_, block := r.tree.Find(at)
		isDeclared = isDeclared || block != nil
		for _, f := range r.tree.Families() {
			names = append(names, blocksOf(f)...)
		}
	}
	switch {
	case found != nil:
	case isDeclared:
		problems.Add(fmt.Sprintf("%s names %s, whose instances do not stand for a list's items.", flag, at),
			"Leave the flag out, or name another block.")
	default:
		problems.Add(fmt.Sprintf("%s names %s, which is not in the configuration.%s",
			flag, at, message.DidYouMean(at.String(), names)),
			"Give a block's address from the root module, such as module.network.aws_subnet.this.")
	}
	return found
}

func checkPools(pools []string, families []*facts.Family, problems *message.Problems) {
	if len(pools) == 0 {
		return
	}
	var lists []string
	for _, family := range families {
		lists = append(lists, family.ListsBeside()...)
	}
	for _, pool := range pools {
		if !slices.Contains(lists, pool) {
			problems.Add(fmt.Sprintf("--pool names %s, which no block reads by index beside the list that it counts.%s",
				message.Quote(pool), message.DidYouMean(pool, lists)), "Give the list as its module writes it, such as var.zones.")
		}
	}
}
