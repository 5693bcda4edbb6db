package blockio

import (
	"crypto/rand"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestWidePipesLeaveHalfOfTheUsersQuota(t *testing.T) {
	defer func(original string) { claimPrefix = original }(claimPrefix)
	claimPrefix = "@" + rand.Text()
	const quota = 64 << 20 // Linux's default, with pages of 4 KiB
	if os.Getpagesize() != 4<<10 {
		t.Skip("pipes have other sizes")
	}
	total := 0
	for i := range 2 * 96 { // each tpad reads one and writes one
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		WidenPipe(w)
		WidenPipe(r)
		size, _ := unix.FcntlInt(w.Fd(), unix.F_GETPIPE_SZ, 0)
		_ = w.Close()
		if i < 10 && size != 1<<20 {
			t.Errorf("pipe %d holds %d bytes", i, size)
		}
		total += size
	}
	if total > quota/2 {
		t.Errorf("the pipes take %d MiB", total>>20)
	}
}
