package migrate

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/keyedtf/terraform-provider-keyed/internal/migrate/plantest"
)

func TestReadAsPowerShellSavesIt(t *testing.T) {
	source := append(plantest.Plan{Old: instances("u[0] name=zoë"), New: instances("u['zoë'] name=zoë")}.JSON(), "\r\n"...)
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
		if report, err := Analyse(plan, Options{}); err != nil || summarise(report) != "u[0]>u['zoë'] key" {
			t.Errorf("%s: got %s, %v", name, summarise(report), err)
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
		if _, err := Read(strings.NewReader(source)); err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", source, err, phrase)
		}
	}
}

func TestReadNoticesEveryTruncation(t *testing.T) {
	source := twoUsers.JSON()
	for length := 1; length < len(source); length++ {
		if _, err := Read(bytes.NewReader(source[:length])); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("%s: got %v", source[:length], err)
		}
	}
}

func TestReadStopsAtTheLimit(t *testing.T) {
	source := twoUsers.JSON()
	if _, err := readUpTo(bytes.NewReader(source), int64(len(source))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := readUpTo(bytes.NewReader(source), int64(len(source)-1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
