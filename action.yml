name: keyed
description: Fail a pull request that ties Terraform or OpenTofu instances to list positions, or whose plan shifts them.

inputs:
  command:
    description: lint, which reads the source, or check, which reads a plan.
    default: lint
  directory:
    description: For lint, the folder to search. For check, the root module, already initialised.
    default: .
  arguments:
    description: More arguments for the command, one on each line, with no shell quoting.
    default: ""

outputs:
  report:
    description: For check, the path of a Markdown file that suits a pull-request comment.
    value: ${{ steps.keyed.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - id: keyed
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action.sh"'
      env:
        KEYED_COMMAND: ${{ inputs.command }}
        KEYED_DIRECTORY: ${{ inputs.directory }}
        KEYED_ARGUMENTS: ${{ inputs.arguments }}
