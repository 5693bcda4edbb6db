# Installs tpad in both documented ways, outside the checkout, and runs the main job with each.
# Run `scripts/run release` first.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# try BINARY VERSION, on the example files that the archive holds
try() {
  "$1" pad testdata/example/in.npy out.npy -w 2 -m edge
  cmp out.npy testdata/example/want.npy
  "$1" --version | grep -F "$2"
}

(cd "$root/dist" && sha256sum --check checksums.txt)
tar -xzf "$root"/dist/tpad_*_"$(go env GOOS)_$(go env GOARCH)".tar.gz --strip-components=1
test -s completions/tpad.bash
grep -qF '128,_,64' man/man1/tpad-pad.1 # Markdown would take the underscore for markup
grep -qF '[flags] -- COMMAND [ARG...]\fP' man/man1/tpad-run.1 # flags after -- would go to the model
diff -r docs "$root/docs"
diff -r testdata/example "$root/testdata/example"
try ./tpad "$(git -C "$root" describe --tags --always)"

# A repository of its own, since the checkout may be shallow or on no branch.
git init --quiet --bare --initial-branch=main repo
git -C "$root" archive HEAD | (mkdir tree && tar -x -C tree)
git --git-dir=repo --work-tree=tree add --all
git --git-dir=repo --work-tree=tree -c user.name=tpad -c user.email=tpad@example.com commit --quiet -m copy
GOBIN=$work/bin GOPRIVATE=example.com GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.file://$work/repo.insteadOf" GIT_CONFIG_VALUE_0=https://example.com/tpad \
  go install example.com/tpad.git/cmd/tpad@main
try bin/tpad "$(git -C repo rev-parse --short=12 HEAD)"
