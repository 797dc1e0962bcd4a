package rewrite

import (
	"fmt"
	"regexp"

	"github.com/hashicorp/go-version"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A feature is something that new code uses, and the first Terraform that has it.
type feature struct {
	name  string
	minor int
}

var (
	movedBlocks       = feature{"moved blocks", 1}
	importBlocks      = feature{"import blocks with expressions", 6}
	providerFunctions = feature{"provider functions", 8}
)

func (m *moduleRewrite) needs(f feature) {
	if f.minor > m.newest.minor {
		m.newest = f
	}
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)*`)

// versionNote says what to raise required_version to, if it allows a CLI that is too old.
func (m *moduleRewrite) versionNote() string {
	if m.newest.name == "" {
		return ""
	}
	var all version.Constraints
	var first *config.File
	var candidates []string
	for _, p := range providerPlaces(m.Files) {
		if required, ok := p.terraform.Body.Attributes["required_version"]; ok {
			text := config.LiteralString(required.Expr)
			constraints, _ := version.NewConstraint(text) // The CLI reports a malformed one.
			all, candidates = append(all, constraints...), append(candidates, versionNumber.FindAllString(text, -1)...)
			if first == nil {
				first = p.file
			}
		}
	}
	for minor := range 16 {
		candidates = append(candidates, fmt.Sprintf("0.%d.99", minor), fmt.Sprintf("1.%d.99", minor))
	}
	least := version.Must(version.NewVersion(fmt.Sprint("1.", m.newest.minor)))
	for _, text := range candidates {
		if v, err := version.NewVersion(text); err == nil && all != nil && v.LessThan(least) && all.Check(v) {
			return fmt.Sprintf("required_version in %s allows a CLI that has no %s. Write required_version = \">= %s\".",
				message.Visible(first.Path), m.newest.name, least.Original())
		}
	}
	return ""
}
