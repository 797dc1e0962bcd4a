#!/usr/bin/env bash
# The step of action.yml: builds the command-line tool, and runs lint or check.
set -euo pipefail

case $KEYED_COMMAND in
  lint | check) ;;
  *) echo "::error::The input command must be lint or check."; exit 1 ;;
esac

arguments=()
while IFS= read -r line; do
  line=${line%$'\r'}
  [[ -z $line ]] || arguments+=("$line")
done <<<"$KEYED_ARGUMENTS"

scratch=$(mktemp -d "$RUNNER_TEMP/keyed.XXXXXX")
keyed=$scratch/terraform-provider-keyed
CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -ldflags '-s -w' -o "$keyed" .

# as_text prints a file with the runner told to obey no workflow command in it.
as_text() {
  local token
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  cat "$1"
  printf '\n::%s::\n' "$token"
}

status=0
if [[ $KEYED_COMMAND == lint ]]; then
  # It runs at the top of the repository, where the paths in annotations start.
  "$keyed" lint --format github ${arguments[@]+"${arguments[@]}"} -- "$KEYED_DIRECTORY" 2>"$scratch/errors" || status=$?
  # GitHub shows only ten annotations, so the summary has them all. The run above gave the status and any error.
  "$keyed" lint ${arguments[@]+"${arguments[@]}"} --format markdown -- "$KEYED_DIRECTORY" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
else
  report=$scratch/report.md
  (cd -- "$KEYED_DIRECTORY" && "$keyed" check --format markdown ${arguments[@]+"${arguments[@]}"}) >"$report" 2>"$scratch/errors" || status=$?
  as_text "$report"
  cat "$report" >>"$GITHUB_STEP_SUMMARY"
  echo "report=$report" >>"$GITHUB_OUTPUT"
fi
[[ ! -s $scratch/errors ]] || as_text "$scratch/errors"
exit "$status"
