package keys

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func TestVectors(t *testing.T) {
	source, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	file, err := stdlib.JSONDecode(cty.StringVal(string(source)))
	if err != nil {
		t.Fatal(err)
	}
	for i, vector := range file.GetAttr("vectors").AsValueSlice() {
		want := vector.GetAttr("key").AsString()
		if got, ok := keyAlone(vector.GetAttr("item"), vector.GetAttr("spec")); !ok || got != want {
			t.Errorf("vector %d: got %q, want %q", i, got, want)
		}
		if encoding, ok := member(vector, "encoding"); ok {
			if sum := sha256.Sum256([]byte(encoding.AsString())); !strings.HasPrefix(hex.EncodeToString(sum[:]), want) {
				t.Errorf("vector %d: the key is not the hash of the encoding", i)
			}
		}
	}
}

func keyAll(items []cty.Value, spec cty.Value) (Keyed, error) {
	parsed, err := ParseSpec(spec)
	if err != nil {
		return Keyed{}, err
	}
	return Collection(cty.TupleVal(items), parsed)
}

// keyAlone returns the key that an item has when it has no neighbours.
func keyAlone(item, spec cty.Value) (string, bool) {
	keyed, err := keyAll([]cty.Value{item}, spec)
	if err != nil || !keyed.known {
		return "", false
	}
	return keyed.Keys().AsValueSlice()[0].AsString(), true
}
