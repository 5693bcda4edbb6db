# Builds the release archives into dist/, named for what `git describe` says. It publishes nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

extras=.build/extras
rm -rf $extras
mkdir -p $extras/completions $extras/man/man1
go build -o $extras/tpad ./cmd/tpad
$extras/tpad completion bash >$extras/completions/tpad.bash
$extras/tpad completion zsh >$extras/completions/_tpad
$extras/tpad completion fish >$extras/completions/tpad.fish
$extras/tpad completion powershell >$extras/completions/tpad.ps1
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) go run -tags manpages ./cmd/tpad $extras/man/man1

TPAD_VERSION=$(git describe --tags --always --dirty) goreleaser release --config scripts/goreleaser.yml --snapshot --clean
