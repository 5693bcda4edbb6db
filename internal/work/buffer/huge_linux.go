package buffer

import "golang.org/x/sys/unix"

// preferHugePages is only for speed, so its failure does not matter.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
