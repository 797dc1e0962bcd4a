// Command terraform-provider-keyed is a Terraform and OpenTofu provider for
// safe keyed collections. Run by a person, it is also a command-line tool.
package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/cli"
	"github.com/keyedtf/terraform-provider-keyed/internal/provider"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// version is set by the linker in a release.
var version string

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	launched := len(args) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""
	debugged := len(args) == 1 && slices.Contains([]string{"-debug", "--debug", "-debug=true", "--debug=true"}, args[0])
	if !launched && !debugged {
		return cli.Run(tfcli.UntilSignalled(), ownVersion(), args, os.Stdin, os.Stdout, os.Stderr)
	}
	if err := provider.Serve(ownVersion(), debugged); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// ownVersion falls back on the module's version, which go install records.
func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}
