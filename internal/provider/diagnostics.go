package provider

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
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

func warning(summary, detail string) *tfprotov6.Diagnostic {
	return &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: summary, Detail: detail}
}
