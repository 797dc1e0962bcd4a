//go:build unix

package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// newReplayBed returns a bed in which tools/replay is installed as the provider.
func newReplayBed(ctx context.Context, cli, dir string) (testbed.Bed, error) {
	binary := filepath.Join(dir, testbed.Program)
	if err := testbed.Build(ctx, "./internal/tools/replay", binary); err != nil {
		return testbed.Bed{}, err
	}
	return testbed.Installing(cli, dir, binary)
}

// storeAnswers writes the files that tools/replay answers from.
func storeAnswers(w testbed.Workspace, items cty.Value) error {
	spec, err := keys.ParseSpec(cty.StringVal("name"))
	if err != nil {
		return err
	}
	keyed, err := keys.Collection(items, spec)
	if err != nil {
		return err
	}
	set, setErr := ctymsgpack.Marshal(keyed.Map(), cty.DynamicPseudoType)
	list, listErr := ctymsgpack.Marshal(keyed.Keys(), cty.List(cty.String))
	return errors.Join(setErr, listErr, w.Write("keyed_set.msgpack", set), w.Write("stable_keys.msgpack", list))
}
