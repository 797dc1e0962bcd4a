// Command obtain prints the path of a program that the build needs, after
// installing it in .tools if need be.
//
//	obtain                    terraform or tofu
//	obtain terraform          terraform, not tofu
//	obtain PACKAGE VERSION    a program from conda-forge
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func main() {
	path, err := obtain(context.Background(), os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(path)
}

func obtain(ctx context.Context, args []string) (string, error) {
	switch {
	case len(args) == 0:
		return testbed.ObtainCLI(ctx)
	case len(args) == 2:
		return testbed.ObtainTool(ctx, args[0], args[1])
	case args[0] != "terraform":
		return "", errors.New("usage: obtain [terraform | PACKAGE VERSION]")
	}
	if path, err := exec.LookPath("terraform"); err == nil {
		return path, nil
	}
	return testbed.InstallTerraform(ctx)
}
