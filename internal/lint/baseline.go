package lint

import (
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const baselineVersion = 1

// A Baseline is findings that a team has accepted for now. It has no line numbers, so it
// does not change when code moves.
type Baseline struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

// A baselineEntry is matched by its fingerprint alone. The other fields are for whoever
// reads the file.
type baselineEntry struct {
	Fingerprint string `json:"fingerprint"`
	Rule        string `json:"rule"`
	File        string `json:"file"`
	Block       string `json:"block,omitempty"`
}

// BaselineOf accepts findings.
func BaselineOf(findings []Finding) Baseline {
	b := Baseline{Version: baselineVersion, Findings: []baselineEntry{}}
	for _, f := range findings {
		b.Findings = append(b.Findings, baselineEntry{f.Fingerprint, f.Rule, f.File, f.Block})
	}
	return b
}

// ParseBaseline reads a baseline's JSON, in UTF-8 or UTF-16.
func ParseBaseline(source []byte) (b Baseline, err error) {
	if source, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), source); err != nil ||
		json.Unmarshal(source, &b) != nil || b.Version == 0 {
		return b, errors.New("it is not the JSON that --write-baseline writes. It may have a merge conflict in it")
	}
	if b.Version != baselineVersion {
		return b, errors.New("it was written by a later release")
	}
	return b, nil
}

// Beyond returns the findings that the baseline does not have. Each entry accepts one
// finding.
func (b Baseline) Beyond(findings []Finding) []Finding {
	accepted := map[string]int{}
	for _, entry := range b.Findings {
		accepted[entry.Fingerprint]++
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		accepted[f.Fingerprint]--
		return accepted[f.Fingerprint] >= 0
	})
}
