package provider_test

import (
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type actions = testbed.Actions

const (
	keep    = testbed.Keep
	create  = testbed.Create
	update  = testbed.Update
	replace = testbed.Replace
	destroy = testbed.Destroy
)

// object is a JSON object.
type object = map[string]any
