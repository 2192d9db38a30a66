# Builds the release archives into dist/: goreleaser release --snapshot --clean
version: 2
project_name: wraith

before:
  hooks: [scripts/licenses THIRD_PARTY_LICENSES]

builds:
  - main: ./cmd/wraith
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X wraith.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - files: [LICENSE, THIRD_PARTY_LICENSES, README.md, CHANGELOG.md, SKILL.md, docs/**]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

# The project has no public address to publish to.
release:
  disable: true
