version: "2"
run:
  build-tags: [realproviders]
linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - errorlint
    - gocritic
    - lll
    - modernize
    - nilerr
    - revive
    - unconvert
    - usetesting
  settings:
    staticcheck:
      # Errors are sentences written for the user, so ST1005 does not apply.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests quote configurations and scripts, whose lines cannot be broken.
      - linters: [lll]
        path: _test\.go
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
