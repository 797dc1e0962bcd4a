package lint

import "path/filepath"

var syntax = Rule{
	ID:      "syntax",
	Summary: "A file cannot be read or does not parse, so it was not checked",
	Help: "The other rules saw nothing of this file, and may have missed something in the files that refer to it. " +
		"Correct it, or leave it out with --exclude.",
	check: func(m *module) (faults []fault) {
		for _, p := range m.Problems {
			faults = append(faults, fault{
				at: p.At, message: p.Fact, fix: p.Remedy + " Nothing else in this file was checked.",
				code: filepath.Base(p.At.Filename),
			})
		}
		return faults
	},
}
