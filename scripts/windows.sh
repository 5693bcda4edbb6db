#!/usr/bin/env bash
# Runs the Windows build under Wine: the main jobs, and then the Go tests.
# It needs Go and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
#
#   scripts/windows.sh [jobs]    with "jobs", leaves out the Go tests
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/.build/windows
export WINEPREFIX=$root/.build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver --kill || true' EXIT
trap 'echo "windows.sh: line $LINENO failed" >&2' ERR

# Go's runtime needs ProcessPrng, which Wine 8 lacks. SystemFunction036 does the same job.
install_random_source() {
  x86_64-w64-mingw32-as -o prng.o <<'END'
.globl ProcessPrng
ProcessPrng: jmp *__imp_SystemFunction036(%rip)
END
  printf 'LIBRARY advapi32.dll\nEXPORTS\nSystemFunction036\n' >advapi32.def
  x86_64-w64-mingw32-dlltool --input-def advapi32.def --output-lib advapi32.a
  x86_64-w64-mingw32-ld --shared --entry 0 --export-all-symbols prng.o advapi32.a \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}

# Windows differs only for packages that use files, paths or the system. The arithmetic is the
# same as on Linux, and starting a process is slow under Wine, so -short is enough.
go_tests() {
  local packages
  packages=$("$root/scripts/packages.sh" '"(os|os/.*|path/filepath|syscall|golang.org/x/sys/.*)"|runtime\.GOOS')
  GOOS=windows GOARCH=amd64 go test -C "$root" -exec wine -short -vet off -overlay "$build/overlay.json" \
    -ldflags -checklinkname=0 $packages 2>&1 | tee tests.log
}

# os.RemoveAll, which tests clean up with, deletes in a way that Wine 8 lacks. This prints
# an overlay that adds a test file to each package, to switch Go to its older way.
deletion_overlay() {
  local dir name comma=
  echo '{"Replace": {'
  GOOS=windows go list -C "$root" -f '{{.Name}} {{.Dir}}' ./... | while read -r name dir; do
    cat >"$name.go" <<END
package $name

import _ "unsafe"

//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
END
    echo "$comma \"$dir/wine_test.go\": \"$PWD/$name.go\""
    comma=,
  done
  echo '}}'
}

windows() { wine "$build/tpad.exe" "$@"; }

# same ARG... runs a command with both builds, each in a copy of the examples, and wants
# the same files. Windows gets backslashes, and its wildcards as they are.
same() {
  echo "tpad $*"
  rm -rf linux windows
  cp -r "$root/testdata/example" linux
  cp -r "$root/testdata/example" windows
  (cd linux && "$build/tpad" $* >/dev/null)
  (cd windows && windows "${@//\//\\}" >/dev/null)
  diff -r linux windows
}

# refuses TEXT ARG...
refuses() {
  local status=0
  windows "${@:2}" 2>error || status=$?
  test $status = 2
  grep -F "$1" error
}

# interrupt stops a job that has a scratch file and an unfinished output. Wine makes Ctrl-C of SIGINT.
interrupt() {
  rm -rf stopped stalled
  mkdir stopped
  mkfifo stalled
  set -m # or a background job would ignore SIGINT
  wine "$build/tpad.exe" pad - 'stopped\o.npy' -w 1 -m wrap < <(head -c 30000000 large.npy && cat stalled) &
  set +m
  local job=$! status=0
  exec 3>stalled # this waits until tpad has read what there is
  test "$(ls -A stopped | wc -l)" = 2
  kill -INT $job
  wait $job || status=$?
  exec 3>&-
  test $status = 130
  test -z "$(ls -A stopped)"
}

rm -rf "$build"
mkdir -p "$build"
cd "$build"
go build -C "$root" -o "$build/tpad" ./cmd/tpad
GOOS=windows GOARCH=amd64 go build -C "$root" -o "$build/tpad.exe" ./cmd/tpad
mkdir -p "$WINEPREFIX"
wineserver --persistent || true # it may be running already
wineboot --init >wineboot.log 2>&1
install_random_source

echo "-- the main jobs"
same pad in.npy out.npy -w 2 -m edge --mask mask.npy
cmp windows/out.npy windows/want.npy
same crop want.npy out.npy -w 2
same pad --out-dir padded tokens features -w 1 -m mean
same pad data.npz out.npz -w 1 --compress
same stack 'tokens/*.npy' -o batch.npy --lengths lengths.npy
same compare in.npy in.npy
same info tokens data.npz
same show in.npy --png in.png

echo "-- in place"
member=$(./tpad info "$root/testdata/example/data.npz" | grep -o -m 1 'data\.npz:[^ ]*')
same pad in.npy in.npy -w 1
same pad data.npz data.npz -w 1
same pad --out-dir tokens tokens -w 1
same pad in.npy want.npy --like want.npy
same pad in.npy in.npy -w '3,0;0' --fill 0:before=in.npy
same pad data.npz data.npz --like "$member" --key "${member#*:}"
same stack in.npy want.npy -o want.npy

echo "-- paths"
cp "$root"/testdata/example/{in,want}.npy .
rooted=${PWD//\//\\}
touch Z
windows pad "Z:$rooted\\in.npy" "Z:$rooted\\out.npy" -w 2 -m edge
cmp out.npy want.npy
refuses 'also the output' pad in.npy "$rooted\\new.npy" -w 1 --mask new.npy

echo "-- pipes"
cat in.npy | windows pad -w 2 -m edge | cmp - want.npy
status=0
windows pad in.npy -w 3000 2>error | head -c 1 >/dev/null || status=$?
test $status = 141
test ! -s error

echo "-- Ctrl-C"
./tpad pad in.npy large.npy --shape 4000,4000
interrupt

if [[ ${1:-} != jobs ]]; then
  echo "-- the Go tests"
  deletion_overlay >overlay.json
  # Now and then Wine itself fails to start a process, and says so. Only that earns another try.
  go_tests || { grep -q 'wine client error' tests.log && go_tests; } || false
fi
