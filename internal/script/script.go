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
	// Arguments go to each state command. Secrets names the variables that those need too,
	// which must come from the environment.
	Arguments, Secrets []string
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
	// needs checks for a variable in the environment, and end closes what start opens.
	needs, end string
}

const changed = "The state has changed since this script was written, so nothing was moved. " +
	"Run migrate --commands again."

var dialects = map[Shell]dialect{
	Sh: {
		quote:    message.ShellQuote,
		start:    "#!/bin/sh\n%sset -eu\n\n",
		variable: "export %s=%s\n",
		setUp: `cd %s
cli=%s
backup=%s

run_state() { subcommand=$1; shift; "$cli" state "$subcommand" %s"$@"; }
stop() { echo "$1" >&2; exit 1; }
changed() { stop '` + changed + `'; }
expect() { [ -n "$(run_state list "-id=$2" "$1")" ] || changed; }

[ ! -e "$backup" ] || stop "This script has been run before: $backup exists. Nothing was moved."
state=$(run_state pull)
`,
		checkVersion: "printf %%s \"$state\" | tr -d ' \\r\\n' | grep -F %s >/dev/null || changed\n",
		checkObject:  "expect %s %s\n",
		save:         "(umask 077 && printf '%s\\n' \"$state\" >\"$backup\")\n\n",
		move:         "run_state mv %s %s\n",
		needs:        "[ -n \"$(printenv %[1]s)\" ] || { echo %[2]s >&2; exit 1; }\n",
	},
	PowerShell: {
		// PowerShell takes the curly single quotes for the straight one.
		quote: func(text string) string {
			return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
		},
		// Older versions drop the double quotes in an argument.
		start: "#Requires -Version 7.3\n%s$ErrorActionPreference = 'Stop'\n$PSNativeCommandArgumentPassing = 'Standard'\n" +
			"[Console]::OutputEncoding = [Text.UTF8Encoding]::new()\n\n" +
			// A script shares its environment and its folder with the session that runs it.
			"$before = $env:TF_WORKSPACE, $env:TF_DATA_DIR\nPush-Location\ntry {\n",
		end:      "} finally {\n  $env:TF_WORKSPACE, $env:TF_DATA_DIR = $before\n  Pop-Location\n}\n",
		needs:    "if (-not [Environment]::GetEnvironmentVariable(%[1]s)) { throw %[2]s }\n",
		variable: "$env:%s = %s\n",
		setUp: `Set-Location -LiteralPath %s
$cli = %s
$backup = %s
$changed = '` + changed + `'

function Invoke-State($subcommand) {
  & $cli state $subcommand %s@args
  if ($LASTEXITCODE -ne 0) { throw "state $subcommand failed." }
}
function Assert-Object($address, $id) { if (-not (Invoke-State list "-id=$id" $address)) { throw $changed } }

if (Test-Path -LiteralPath $backup) { throw "This script has been run before: $backup exists. Nothing was moved." }
$state = (Invoke-State pull) -join "` + "`n" + `"
`,
		checkVersion: "if (-not ($state -replace '\\s').Contains(%s)) { throw $changed }\n",
		checkObject:  "Assert-Object %s %s\n",
		save: `$null = New-Item -ItemType File -Name $backup
if ($IsWindows) { $null = icacls $backup /inheritance:r /grant:r "${env:USERNAME}:F" } else { chmod 600 $backup }
if ($LASTEXITCODE -ne 0) { throw "Cannot make $backup private. Nothing was moved." }
Set-Content -LiteralPath $backup -Value $state

`,
		move: "Invoke-State mv %s %s\n",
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
	for _, name := range s.Secrets {
		fmt.Fprintf(text, d.needs, d.quote("TF_VAR_"+name),
			d.quote("Set TF_VAR_"+name+" first. The state needs it, and this script holds no secret."))
	}
	var arguments strings.Builder
	for _, argument := range s.Arguments {
		arguments.WriteString(d.quote(argument) + " ")
	}
	fmt.Fprintf(text, d.setUp, d.quote(s.Dir), d.quote(s.CLI), d.quote(backup), &arguments)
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
	return text.String() + d.end
}
