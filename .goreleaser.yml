# The file names here are those that the Terraform and OpenTofu registries
# require. make release-check verifies them.
version: 2
project_name: terraform-provider-keyed

builds:
  - binary: "{{ .ProjectName }}_v{{ .Version }}"
    goos: [darwin, freebsd, linux, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  algorithm: sha256
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

# The registries want a binary signature, not an armoured one.
signs:
  - artifacts: checksum
    args: [--batch, --no-armor, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  extra_files: *manifest

# A plain version, since init passes over a pre-release.
snapshot:
  version_template: "{{ incpatch .Version }}"

changelog:
  use: github-native
