//go:build unix

package main

import "syscall"

// limitFileSize lowers only the soft limit, so that a script can raise it for a sparse file.
func limitFileSize() error {
	const largestFile = 256 << 20
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		return err
	}
	limit.Cur = min(limit.Cur, largestFile)
	return syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)
}

// hasHardLimit reports whether files are held under a terabyte by a limit that no script can raise.
func hasHardLimit() (bool, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)
	return limit.Max < 1<<40, err
}
