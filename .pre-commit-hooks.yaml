- id: keyed-lint
  name: keyed lint
  description: Find blocks whose instances are identified by their position in a list.
  language: golang
  entry: terraform-provider-keyed lint
  files: \.(tf|tofu)(\.json)?$
  exclude: (^|/)\.terraform/
  require_serial: true

- id: keyed-check
  name: keyed check
  description: Plan, and find objects that the plan loses because of their addresses. Needs init and credentials.
  language: golang
  entry: terraform-provider-keyed check
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
