package plan

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

func TestReadAsPowerShellSavesIt(t *testing.T) {
	source := append(plantest.Plan{Old: plantest.Instances{"t.u[0]": {"name": "zoë"}}}.JSON(), "\r\n"...)
	for name, e := range map[string]encoding.Encoding{
		"UTF-8 with a mark":  unicode.UTF8BOM,
		"UTF-16":             unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, big-endian": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no mark":    unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	} {
		plan, err := Read(transformed(t, e, source))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := plan.Objects[0].Before[1]; got != (Value{"name", "zoë"}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func transformed(t *testing.T, e encoding.Encoding, source []byte) *bytes.Reader {
	t.Helper()
	encoded, err := e.NewEncoder().Bytes(source)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(encoded)
}

func TestReadSaysWhatItWasGiven(t *testing.T) {
	const start = `{"format_version":"1.2","planned_values":{},`
	for source, phrase := range map[string]string{
		"":                              "It is empty",
		"\nTerraform will ... hunter2":  "not a JSON object",
		`["hunter2"]`:                   "not a JSON object",
		`{"password":"hunter2"}`:        "JSON, but not a plan",
		`{"format_version":"1.0"}`:      "a state, not a plan",
		`{"version":4,"lineage":"x"}`:   "a state, not a plan",
		`{"values":{"root_module":{}}}`: "a state, not a plan",
		`{"@level":"info"}` + "\n{}":    "the log that plan -json prints",
		start + `"errored":true}`:       "an errored plan",
		start + `"x":hunter2}`:          "damaged",
		start + `"x":1}hunter2`:         "more text follows",

		start + `"resource_changes":{}}`:                                       "resource_changes is not a list",
		start + `"resource_changes":[null]}`:                                   "resource_changes[0]",
		start + `"resource_changes":[{"type":"t","name":"u\n}","change":{}}]}`: "resource_changes[0]",
		`{"format_version":"2.0","planned_values":{}}`:                         `format_version is "2.0"`,
	} {
		if _, err := Read(strings.NewReader(source)); err == nil ||
			!strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", source, err, phrase)
		}
	}
}

func TestReadNoticesEveryTruncation(t *testing.T) {
	source := plantest.Users(2).JSON()
	for length := 1; length < len(source); length++ {
		if _, err := Read(bytes.NewReader(source[:length])); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("%s: got %v", source[:length], err)
		}
	}
}

func TestReadStopsAtTheLimit(t *testing.T) {
	source := plantest.Users(2).JSON()
	if _, err := readUpTo(bytes.NewReader(source), int64(len(source))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := readUpTo(bytes.NewReader(source), int64(len(source)-1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestIsSaved(t *testing.T) {
	for start, want := range map[string]bool{
		"PK\x03\x04...": true,
		`{"meta":{"key_provider.pbkdf2.k":"x"},"encrypted_data":"cut sho`: true,
		`{"remote_plan_format":1,"run_id":"run-1","hostname":"h"}`:        true,
		`{"format_version":"1.2","variables":{"encrypted_data":{}},"x":[`: false,
		"": false,
	} {
		if got := IsSaved([]byte(start)); got != want {
			t.Errorf("%s: got %v", start, got)
		}
	}
}

func TestSecretsAreFoundInsideOtherValues(t *testing.T) {
	secrets := newSecrets([]string{"hunter22", "hunter", "abc", "zebra-crossing"})
	for text, want := range map[string]bool{
		"abc": true, "xabc": false, "hunte": false, "x-hunter": true,
		"hunter3": true, "a zebra-crossing": true, "zebra": false,
	} {
		if got := secrets.In(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
