package acctest

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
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

// OnAWS returns a workspace with the real AWS provider. That talks to moto, a mock of
// AWS, which runs on loopback until the test ends.
func OnAWS(t *testing.T) *Workspace {
	t.Helper()
	w := Bare(t).WithProvider("aws", "6.46.0")
	w.Env = append([]string{"AWS_EC2_METADATA_DISABLED=true"}, withoutPrefix(w.Env, "AWS_")...)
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
`, "http://"+startMoto(t)))
}

func withoutPrefix(env []string, prefix string) (kept []string) {
	for _, variable := range env {
		if !strings.HasPrefix(variable, prefix) {
			kept = append(kept, variable)
		}
	}
	return kept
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
