package output

import "golang.org/x/sys/unix"

func renameNoReplace(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

func countedBlock(stat *unix.Statfs_t) int { return int(stat.Bsize) }

func compresses(stat *unix.Statfs_t) bool { return unix.ByteSliceToString(stat.Fstypename[:]) == "zfs" }
