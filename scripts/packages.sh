#!/usr/bin/env bash
# Lists the packages with a Go file that matches a regular expression. A slow check
# chooses its packages this way, so that it follows code that moves.
set -euo pipefail
cd "$(dirname "$0")/.."
grep -rlE --include='*.go' "${1:?usage: scripts/packages.sh REGEXP}" ./cmd ./internal | xargs dirname | sort -u
