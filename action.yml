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
    # setup-go changes PATH and GOTOOLCHAIN for the rest of the caller's job. Any Go from 1.21 on
    # can fetch the latest patch for one step instead.
    - id: go
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        if patch=$(go list -m -f '{{.Version}}' go@1.26); then echo "toolchain=go$patch" >>"$GITHUB_OUTPUT"; fi
    - if: steps.go.outputs.toolchain == ''
      uses: actions/setup-go@v7
      with:
        go-version: 1.26.x
        check-latest: true
        cache: false
    - id: keyed
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action.sh"'
      env:
        GOTOOLCHAIN: ${{ steps.go.outputs.toolchain || 'local' }}
        KEYED_COMMAND: ${{ inputs.command }}
        KEYED_DIRECTORY: ${{ inputs.directory }}
        KEYED_ARGUMENTS: ${{ inputs.arguments }}
