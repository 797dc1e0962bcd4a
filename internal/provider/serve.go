package provider

import (
	"cmp"
	"os"
	"runtime"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const sourceAddress = "registry.terraform.io/keyedtf/keyed"

// Serve runs the plugin until the CLI is done with it. With debug, it prints
// how to attach a CLI and runs until interrupted.
func Serve(version string, debug bool) error {
	// The garbage collector runs when the heap has doubled, which in a new process
	// is several times per call. This unused space delays it, and is never paged in.
	ballast := make([]byte, 8<<20)
	defer runtime.KeepAlive(ballast)

	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	} else if err := os.Setenv(frameworkLogVariable, frameworkLogLevel()); err != nil {
		return err
	}
	return tf6server.Serve(sourceAddress, func() tfprotov6.ProviderServer { return NewServer(version) }, options...)
}

const frameworkLogVariable = "TF_LOG_SDK_FRAMEWORK"

// frameworkLogLevel is the level that the user asked for, or "off". By default the
// framework logs several lines for each key, which the CLI parses and then discards.
// With many keys, that takes half of a plan's time.
func frameworkLogLevel() string {
	return cmp.Or(os.Getenv(frameworkLogVariable), os.Getenv("TF_LOG_SDK"),
		os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"), "off")
}
