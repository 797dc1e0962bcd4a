package provider_test

import (
	"os"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// checkVectors asserts that local.got, a list of keys, is that of the vectors.
func checkVectors(t *testing.T, config string) {
	t.Helper()
	vectors, err := os.ReadFile("../keys/testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	plan := acctest.New(t).File("vectors.json", string(vectors)).Config(config + `
		locals {
		  vectors = jsondecode(file("vectors.json")).vectors
		}
		output "got" { value = local.got }
		output "want" { value = local.vectors[*].key }`).Plan()
	plan.Gives("got", plan.JSON.OutputChanges["want"].After)
}

func TestAccFunctionVectors(t *testing.T) {
	t.Parallel()
	checkVectors(t, `
		locals {
		  got = [for v in local.vectors : provider::keyed::stable_keys([v.item], v.spec)[0]]
		}`)
}

func TestAccDataSourceVectors(t *testing.T) {
	t.Parallel()
	checkVectors(t, `
		data "keyed_set" "vector" {
		  count      = length(local.vectors)
		  items      = [local.vectors[count.index].item]
		  key        = try(local.vectors[count.index].spec.key, null)
		  separator  = try(local.vectors[count.index].spec.separator, null)
		  escape     = try(local.vectors[count.index].spec.escape, null)
		  if_null    = try(local.vectors[count.index].spec.if_null, null)
		  case       = try(local.vectors[count.index].spec.case, null)
		  whitespace = try(local.vectors[count.index].spec.whitespace, null)
		  hash       = try(local.vectors[count.index].spec.hash, null)
		}
		locals {
		  got = data.keyed_set.vector[*].keys[0]
		}`)
}
