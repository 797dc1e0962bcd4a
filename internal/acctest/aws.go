package acctest

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// WithProvider makes one of HashiCorp's providers installable.
func (w *Workspace) WithProvider(name, release string) *Workspace {
	w.t.Helper()
	if err := w.AddProvider(w.t.Context(), name, release); err != nil {
		w.t.Fatal(err)
	}
	return w
}

// WithMoto returns a workspace that has no AWS credentials, and the URL of moto, a mock of
// AWS, which runs on loopback until the test ends.
func WithMoto(t *testing.T) (_ *Workspace, url string) {
	t.Helper()
	w := Bare(t)
	w.Env = slices.DeleteFunc(w.Env, func(variable string) bool { return strings.HasPrefix(variable, "AWS_") })
	w.Env = append(w.Env, "AWS_EC2_METADATA_DISABLED=true")
	return w, "http://" + startMoto(t)
}

// OnAWS returns a workspace with the real AWS provider, which talks to moto.
func OnAWS(t *testing.T) *Workspace {
	t.Helper()
	w, moto := WithMoto(t)
	// The provider is so large that checking and starting it would take most of each command's time.
	const name, release = "terraform-provider-aws", "6.46.0"
	prefix, err := testbed.ObtainPackage(t.Context(), name, release)
	programs, _ := filepath.Glob(filepath.Join(prefix, "plugins",
		"*", "hashicorp", "aws", release, testbed.Platform, name+"*"))
	if len(programs) == 0 {
		t.Fatalf("no AWS provider: %v", err)
	}
	w.Attach(programs[0])
	return w.File("aws.tf", fmt.Sprintf(`provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true

  endpoints {
    ec2 = %[1]q
    sts = %[1]q
  }
}
`, moto))
}

func startMoto(t *testing.T) (hostAndPort string) {
	t.Helper()
	prefix, err := testbed.ObtainPackage(t.Context(), "moto", "5.1.22")
	if err != nil {
		t.Fatal(err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	hostAndPort = free.Addr().String()
	free.Close()
	host, port, _ := net.SplitHostPort(hostAndPort)
	server := exec.CommandContext(t.Context(), filepath.Join(prefix, "bin", "moto_server"), "-H", host, "-p", port)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // The end of the test has killed it.
	for range 600 {
		if connection, err := net.Dial("tcp", hostAndPort); err == nil {
			connection.Close()
			return hostAndPort
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("moto did not start within a minute")
	return ""
}

// Attach starts a provider with -debug, and has the CLI use that process until the test ends.
func (w *Workspace) Attach(provider string) {
	w.t.Helper()
	debugged := exec.CommandContext(w.t.Context(), provider, "-debug")
	debugged.Env, debugged.Cancel = w.Env, func() error { return debugged.Process.Signal(os.Interrupt) }
	out, err := debugged.StdoutPipe()
	if err != nil || debugged.Start() != nil {
		w.t.Fatalf("cannot start %s: %v", provider, err)
	}
	w.t.Cleanup(func() { _ = debugged.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if setting, ok := strings.CutPrefix(strings.TrimSpace(lines.Text()), "TF_REATTACH_PROVIDERS="); ok {
			if IsOpenTofu(w.t) {
				setting = strings.ReplaceAll(setting, testbed.Registries[0], testbed.Registries[1])
			}
			w.Env = append(w.Env, "TF_REATTACH_PROVIDERS="+strings.Trim(setting, "'"))
			return
		}
	}
	w.t.Fatal("-debug printed no TF_REATTACH_PROVIDERS")
}
