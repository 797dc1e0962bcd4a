// Command terraform-provider-keyed is a Terraform and OpenTofu provider for
// safe keyed collections.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/keyedtf/terraform-provider-keyed/internal/provider"
)

// version is set by the linker in a release.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "serve the provider for a debugger to attach to")
	flag.Parse()
	if err := provider.Serve(version, *debug); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
