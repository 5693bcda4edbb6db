//go:build !unix

package main

// limitFileSize does nothing, since only Unix has such a limit.
func limitFileSize() error { return nil }

func hasHardLimit() (bool, error) { return false, nil }
