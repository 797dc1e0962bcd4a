// Package seeded makes property tests repeatable.
package seeded

import (
	"flag"
	"strconv"

	_ "pgregory.net/rapid" // Declares the flags.
)

// Properties fixes the seed and the number of cases for each property. Call it
// from TestMain; -rapid.seed and -rapid.checks still override it.
func Properties(checks int) {
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true", "rapid.shrinktime": "5s",
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
