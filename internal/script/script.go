// Package script writes the shell script that moves objects in a state.
package script

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Script is state mv commands, and the state that they are for.
type Script struct {
	CLI, Dir, Workspace string
	// DataDir is empty for the default.
	DataDir string
	// Lineage is empty if the state could not be read. Expected is then the only check.
	Lineage  string
	Serial   uint64
	Expected []Object
	Steps    []Step
}

// An Object is the ID that an address has before the script runs.
type Object struct {
	Address address.Address
	ID      string
}

// A Step is one state mv.
type Step struct {
	address.Move
	// Identity is a quoted value that names the item, and may be empty.
	Identity string
	// Deleted marks a move to an address that is not declared, so that the plan destroys it.
	Deleted bool
}

// A Shell is a language to write a script in.
type Shell string

// The shells.
const (
	Sh         Shell = "sh"
	PowerShell Shell = "powershell"
)

// A dialect is the templates for one shell. Each takes arguments that are already
// quoted.
type dialect struct {
	quote                                                         func(string) string
	start, variable, setUp, checkVersion, checkObject, save, move string
}

const changed = "The state has changed since this script was written, so nothing was moved. Run migrate --commands again."

var dialects = map[Shell]dialect{
	Sh: {
		quote:    message.ShellQuote,
		start:    "#!/bin/sh\n%sset -eu\n\n",
		variable: "export %s=%s\n",
		setUp: `cd %s
cli=%s
backup=%s

stop() { echo "$1" >&2; exit 1; }
changed() { stop '` + changed + `'; }
expect() { [ -n "$("$cli" state list "-id=$2" "$1")" ] || changed; }

[ ! -e "$backup" ] || stop "This script has been run before: $backup exists. Nothing was moved."
state=$("$cli" state pull)
`,
		checkVersion: "printf %%s \"$state\" | tr -d ' \\r\\n' | grep -F %s >/dev/null || changed\n",
		checkObject:  "expect %s %s\n",
		save:         "(umask 077 && printf '%s\\n' \"$state\" >\"$backup\")\n\n",
		move:         "\"$cli\" state mv %s %s\n",
	},
	PowerShell: {
		// PowerShell takes the curly single quotes for the straight one.
		quote: func(text string) string {
			return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
		},
		// Older versions drop the double quotes in an argument.
		start:    "#Requires -Version 7.3\n%s$ErrorActionPreference = 'Stop'\n$PSNativeCommandArgumentPassing = 'Standard'\n[Console]::OutputEncoding = [Text.UTF8Encoding]::new()\n\n",
		variable: "$env:%s = %s\n",
		setUp: `Set-Location -LiteralPath %s
$cli = %s
$backup = %s
$changed = '` + changed + `'

function Invoke-State { & $cli state @args; if ($LASTEXITCODE -ne 0) { throw "state $($args[0]) failed." } }
function Assert-Object($address, $id) { if (-not (& $cli state list "-id=$id" $address)) { throw $changed } }

if (Test-Path -LiteralPath $backup) { throw "This script has been run before: $backup exists. Nothing was moved." }
$state = (Invoke-State pull) -join "` + "`n" + `"
`,
		checkVersion: "if (-not ($state -replace '\\s').Contains(%s)) { throw $changed }\n",
		checkObject:  "Assert-Object %s %s\n",
		save:         "Set-Content -LiteralPath $backup -Value $state\n\n",
		move:         "Invoke-State mv %s %s\n",
	},
}

const purpose = `# Carries each object to the index that its item has now, so that the next plan
# changes only the items that were edited. It stops at the first error.
#
# The state is first saved in %[1]s, with its secrets. To undo the
# moves, run "state push -force" on that file. Delete it once the plan is applied.
`

// For writes the script for a shell.
func (s Script) For(shell Shell) string {
	d, text := dialects[shell], &strings.Builder{}
	sum := sha256.Sum256(fmt.Append(nil, s))
	backup := fmt.Sprintf("keyed-backup-%x.tfstate", sum[:4])
	fmt.Fprintf(text, d.start, fmt.Sprintf(purpose, backup))
	fmt.Fprintf(text, d.variable, "TF_WORKSPACE", d.quote(s.Workspace))
	if s.DataDir != "" {
		fmt.Fprintf(text, d.variable, "TF_DATA_DIR", d.quote(s.DataDir))
	}
	fmt.Fprintf(text, d.setUp, d.quote(s.Dir), d.quote(s.CLI), d.quote(backup))
	if s.Lineage != "" {
		fmt.Fprintf(text, d.checkVersion, d.quote(fmt.Sprintf(`"serial":%d,"lineage":"%s"`, s.Serial, s.Lineage)))
	}
	for _, o := range s.Expected {
		// Skip the check for an ID with control characters, so that the script is safe
		// to display.
		if message.Visible(o.ID) == o.ID {
			fmt.Fprintf(text, d.checkObject, d.quote(o.Address.String()), d.quote(o.ID))
		}
	}
	text.WriteString(d.save)
	for _, step := range s.Steps {
		switch {
		case step.Deleted && step.Identity != "":
			fmt.Fprintf(text, "# %s was deleted from the list. The plan destroys it at this index.\n", step.Identity)
		case step.Deleted:
			text.WriteString("# This object's item was deleted from the list. The plan destroys it at this index.\n")
		case step.Identity != "":
			fmt.Fprintf(text, "# For %s.\n", step.Identity)
		}
		fmt.Fprintf(text, d.move, d.quote(step.From.String()), d.quote(step.To.String()))
	}
	return text.String()
}
