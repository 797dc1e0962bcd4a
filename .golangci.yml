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
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
