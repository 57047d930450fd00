version: 2
project_name: ccctl

before:
  hooks:
    # Only a real release fetches AWS's schemas, so a snapshot build needs no network.
    - bash scripts/prepare-release.sh {{ if not .IsSnapshot }}--refresh{{ end }}

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X ccctl/cmd.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - completions/*
      - docs/*
      - examples/*.yaml
      - examples/greeter/*.py
      - { src: build/THIRD_PARTY_NOTICES, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    maintainer: The ccctl authors
    description: Manage any AWS resource through the Cloud Control API
    license: MIT
    section: admin
    contents:
      - { src: completions/ccctl.bash, dst: /usr/share/bash-completion/completions/ccctl }
      - { src: completions/ccctl.fish, dst: /usr/share/fish/vendor_completions.d/ccctl.fish }
      - { src: completions/_ccctl, dst: /usr/share/zsh/vendor-completions/_ccctl, packager: deb }
      - { src: completions/_ccctl, dst: /usr/share/zsh/site-functions/_ccctl, packager: rpm }
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: examples/*.yaml, dst: /usr/share/doc/ccctl/examples/ }
      - { src: examples/greeter/*.py, dst: /usr/share/doc/ccctl/examples/greeter/ }
      - { src: LICENSE, dst: /usr/share/doc/ccctl/copyright }
      - { src: build/THIRD_PARTY_NOTICES, dst: /usr/share/doc/ccctl/THIRD_PARTY_NOTICES }

checksum:
  name_template: checksums.txt

# The project has no home to publish to: a release leaves its files in dist/.
release:
  disable: true
