package provider

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// explain returns the summary and detail of an error's diagnostic. The summary is
// refusal, unless the error is of a kind that has its own.
func explain(err error, refusal string) (summary, detail string) {
	if _, corrupt := errors.AsType[corruptState](err); corrupt {
		return "Damaged state", fmt.Sprintf(
			"The provider cannot have written this resource's state, so it will not plan from it.\n\n%s\n\n"+
				"Restore an earlier state, or correct this one with state pull and state push.", err)
	}
	if _, replacing := errors.AsType[harmfulReplacement](err); replacing {
		return "Replacement would change the result", err.Error()
	}
	return refusal, err.Error()
}

// diagnose runs work, and returns its error, if any, for the protocol.
func diagnose(refusal string, work func() error) []*tfprotov6.Diagnostic {
	err := withoutPanic(work)
	if err == nil {
		return nil
	}
	summary, detail := explain(err, refusal)
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: summary, Detail: detail}}
}

// unknownLength is the error for a list whose elements may be unknown, but not their number.
func unknownLength(argument string) error {
	return message.Error("The length of "+argument+" is not known until apply.",
		"Pass a list with one element for each thing, such as [for s in aws_subnet.this : s.id]. "+
			"toset, distinct, compact, sort and a filter on unknown values can all hide the length.")
}

func warning(summary, detail string) *tfprotov6.Diagnostic {
	return &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: summary, Detail: detail}
}
