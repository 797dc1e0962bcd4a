//go:build unix

package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// The CLI hides what a provider logs, so a wrapper sends that to a file.
func TestAccTheFrameworkTracesOnlyWhenAsked(t *testing.T) {
	acctest.AnyCLI(t)
	for setting, wantTrace := range map[string]bool{
		"TF_LOG=": false, "TF_LOG=info": false, "TF_LOG=trace": true, "TF_LOG_PROVIDER=TRACE": true,
	} {
		w := acctest.New(t).Config(`resource "keyed_slots" "this" { keys = ["a"] }`)
		log, wrapper := filepath.Join(w.Dir, "provider.log"), filepath.Join(w.Dir, "wrapper")
		w.File("wrapper", "#!/bin/sh\nexec "+message.ShellQuote(w.Provider)+" 2>>"+message.ShellQuote(log)+"\n")
		err := os.Chmod(wrapper, 0o755)
		if err == nil {
			w.Bed, err = testbed.Installing(w.CLI, t.TempDir(), wrapper)
		}
		if err != nil {
			t.Fatal(err)
		}
		w.Env = append(w.Env, setting)
		w.Plan().Does(testbed.Actions{"keyed_slots.this": testbed.Create})
		if traced := strings.Contains(w.Read("provider.log"), `"@module":"sdk.framework"`); traced != wantTrace {
			t.Errorf("with %s, traced is %v", setting, traced)
		}
	}
}
