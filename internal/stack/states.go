package stack

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// States is what the states of all of a stack's workspaces hold.
type States struct {
	Workspaces int
	// Instances has the address of each object, in any of them.
	Instances []address.Address
	// Fingerprint changes whenever any of them does.
	Fingerprint string
}

// States reads every workspace's state, which needs no variables.
func (s Stack) States(ctx context.Context) (States, error) {
	names, read := s.localWorkspaces(), s.localState
	if s.hasBackend() {
		var err error
		if names, err = s.Workspaces(ctx); err != nil {
			return States{}, err
		}
		read = func(workspace string) ([]byte, error) { return s.In(workspace).PullState(ctx) }
	}
	all, sum := States{Workspaces: len(names)}, sha256.New()
	for _, name := range names {
		text, err := read(name)
		if err != nil {
			return States{Workspaces: len(names)}, err
		}
		instances, version, err := readState(text)
		if err != nil {
			return States{Workspaces: len(names)}, err
		}
		all.Instances = append(all.Instances, instances...)
		fmt.Fprintln(sum, name, version)
	}
	all.Fingerprint = fmt.Sprintf("%x", sum.Sum(nil))
	return all, nil
}

// readState also returns what tells this version of the state from others.
func readState(text []byte) (instances []address.Address, version string, _ error) {
	var state struct {
		Serial    uint64
		Lineage   string
		Encrypted string `json:"encrypted_data"`
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key any `json:"index_key"`
			}
		}
	}
	if len(strings.TrimSpace(string(text))) > 0 && json.Unmarshal(text, &state) != nil {
		return nil, "", message.Error("A state cannot be read.", "If a wrapper adds its own output, turn that off.")
	}
	for _, r := range state.Resources {
		block, err := address.Parse(strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, "."))
		if r.Mode != "managed" || err != nil {
			continue
		}
		for _, instance := range r.Instances {
			switch key := instance.Key.(type) {
			case float64:
				instances = append(instances, block.WithKey(address.Index(int(key))))
			case string:
				instances = append(instances, block.WithKey(address.Name(key)))
			default:
				instances = append(instances, block)
			}
		}
	}
	if len(state.Resources) == 0 && state.Encrypted == "" {
		return nil, "empty", nil // A backend may make up a new lineage each time.
	}
	return instances, fmt.Sprint(state.Lineage, state.Serial), nil
}

// hasBackend reports whether only the CLI can read the states.
func (s Stack) hasBackend() bool {
	settings, _ := os.ReadFile(filepath.Join(config.DataDir(s.Dir), "terraform.tfstate"))
	own, _ := os.ReadFile(filepath.Join(s.Dir, "terraform.tfstate"))
	return s.IsTerragrunt() || strings.Contains(string(settings), `"backend"`) ||
		strings.Contains(string(own), `"encrypted_data"`)
}

func (s Stack) localWorkspaces() []string {
	names := []string{"default"}
	others, _ := os.ReadDir(filepath.Join(s.Dir, "terraform.tfstate.d")) // There may be none.
	for _, other := range slices.DeleteFunc(others, func(entry os.DirEntry) bool { return !entry.IsDir() }) {
		names = append(names, other.Name())
	}
	return names
}

func (s Stack) localState(workspace string) ([]byte, error) {
	if workspace == "default" {
		return edit.Read(filepath.Join(s.Dir, "terraform.tfstate"))
	}
	return edit.Read(filepath.Join(s.Dir, "terraform.tfstate.d", workspace, "terraform.tfstate"))
}
