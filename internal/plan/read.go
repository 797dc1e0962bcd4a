package plan

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const howToSave = "Run terraform plan -out=tfplan and pass that file, or the output of terraform show -json tfplan."

// ErrTooLarge is the error for a plan past the limit.
var ErrTooLarge = message.Error("It is over the limit of 1 GiB of plan JSON.",
	"Plan a part of the configuration, with -target.")

// Read reads the output of show -json. It streams, and keeps only what is
// needed: most of a plan repeats its changes as whole states.
func Read(source io.Reader) (*Plan, error) {
	return readUpTo(source, limit.PlanBytes)
}

func readUpTo(source io.Reader, most int64) (*Plan, error) {
	bounded := &io.LimitedReader{R: source, N: most + 1}
	r := planReader{decoder: json.NewDecoder(asUTF8(bounded)), builder: newBuilder(), seen: map[string]bool{}}
	r.decoder.UseNumber()
	err := r.document()
	if bounded.N == 0 {
		return nil, ErrTooLarge
	}
	if err := r.diagnose(err); err != nil {
		return nil, err
	}
	r.plan.FromTerraform = r.seen["applyable"]
	return r.finish(), nil
}

// IsSaved reports whether a file that starts with these bytes is a saved plan,
// which only the CLI can read. Most are zip files. One that OpenTofu encrypted,
// or that points to a remote run, is JSON.
func IsSaved(start []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(start))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return bytes.HasPrefix(start, []byte("PK\x03\x04"))
	}
	for {
		name, err := decoder.Token()
		if name == "encrypted_data" || name == "remote_plan_format" {
			return true
		}
		if err != nil || decoder.Decode(new(skipped)) != nil {
			return false
		}
	}
}

// asUTF8 decodes the UTF-16 or the byte-order mark that PowerShell gives redirected
// output.
func asUTF8(source io.Reader) io.Reader {
	buffered := bufio.NewReader(source)
	var fallback transform.Transformer = encoding.Nop.NewDecoder()
	if start, _ := buffered.Peek(2); string(start) == "{\x00" {
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.NewReader(buffered, unicode.BOMOverride(fallback))
}

type planReader struct {
	decoder *json.Decoder
	*builder
	// seen holds the document's top-level names.
	seen          map[string]bool
	formatVersion string
	errored       bool
}

var (
	errEmpty     = errors.New("empty")
	errNotObject = errors.New("not an object")
)

func (r *planReader) document() error {
	opening, err := r.decoder.Token()
	if errors.Is(err, io.EOF) {
		return errEmpty
	}
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax || err == nil && opening != json.Delim('{') {
		return errNotObject
	}
	for err == nil && r.decoder.More() {
		var name json.Token
		if name, err = r.decoder.Token(); err == nil {
			err = r.property(fmt.Sprint(name))
		}
	}
	if err == nil {
		_, err = r.decoder.Token()
	}
	if err == nil && r.decoder.More() {
		return malformed("more text follows the plan")
	}
	return err
}

func (r *planReader) property(name string) error {
	r.seen[name] = true
	switch name {
	case "format_version":
		return r.decoder.Decode(&r.formatVersion)
	case "terraform_version":
		return r.decoder.Decode(&r.plan.CLIVersion)
	case "errored":
		return r.decoder.Decode(&r.errored)
	case "variables":
		return r.decoder.Decode(&r.variables)
	case "configuration":
		return r.decoder.Decode(&r.configuration)
	case "complete":
		return r.decoder.Decode(&r.complete)
	case "prior_state":
		return r.decoder.Decode(&r.priorState)
	case "output_changes":
		return r.decoder.Decode(&r.outputs)
	case "resource_changes":
		return r.changes()
	default:
		return r.decoder.Decode(new(skipped))
	}
}

// skipped is a JSON value that is not kept.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

func (r *planReader) changes() error {
	opening, err := r.decoder.Token()
	if err != nil || opening == nil {
		return err
	}
	if opening != json.Delim('[') {
		return malformed("resource_changes is not a list")
	}
	for i := 0; r.decoder.More(); i++ {
		var change resourceChange
		if err := r.decoder.Decode(&change); err != nil {
			return err
		}
		if !r.add(change) {
			return malformed(fmt.Sprintf("resource_changes[%d] has no valid address or no change", i))
		}
	}
	_, err = r.decoder.Token()
	return err
}

// malformed is a fault that can be described without quoting the plan.
type malformed string

func (m malformed) Error() string { return string(m) }

// diagnose says what the input is, if it is not a usable plan. It never quotes
// the input, which holds secrets in the clear.
func (r *planReader) diagnose(err error) error {
	fault, isMalformed := errors.AsType[malformed](err)
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	_, isType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case r.seen["@level"]:
		return message.Error("It is the log that plan -json prints, not the plan itself.", howToSave)
	case errors.Is(err, errEmpty):
		return message.Error("It is empty.", howToSave)
	case errors.Is(err, errNotObject):
		return message.Error("It is not a JSON object. "+
			"It may be the text that plan prints, or have a wrapper's output before the JSON.", howToSave)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return message.Error("It is truncated: the JSON ends too soon.", "Save it again. "+howToSave)
	case isMalformed:
		return message.Error(fmt.Sprintf("It is damaged: %s.", fault), howToSave)
	case isSyntax || isType:
		return message.Error(fmt.Sprintf("It is damaged: what follows byte %d is not a plan's JSON.",
			r.decoder.InputOffset()), howToSave)
	case err != nil:
		return err
	case r.errored:
		return message.Error("It is an errored plan, so changes are missing from it.",
			"Fix the error that plan reported, and plan again.")
	case r.seen["planned_values"] || r.seen["resource_changes"]:
	case r.seen["values"] || r.seen["lineage"] || r.seen["format_version"] && len(r.seen) == 1:
		return message.Error("It is a state, not a plan.", howToSave)
	default:
		return message.Error("It is JSON, but not a plan.", howToSave)
	}
	if major, _, _ := strings.Cut(r.formatVersion, "."); major != "0" && major != "1" {
		return message.Error(fmt.Sprintf("Its format_version is %s, and only version 1 can be read.",
			message.Quote(r.formatVersion)), "Upgrade this tool.")
	}
	return nil
}
