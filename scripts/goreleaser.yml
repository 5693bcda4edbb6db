# Used by scripts/release.sh, which makes the files under .build/extras first.
version: 2
project_name: tpad

snapshot:
  version_template: "{{ .Env.TPAD_VERSION }}"

builds:
  - main: ./cmd/tpad
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: testdata/example, dst: testdata/example }
      - { src: .build/extras/completions, dst: completions }
      - { src: .build/extras/man, dst: man }

checksum:
  name_template: checksums.txt
