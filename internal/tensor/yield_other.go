//go:build !linux

package tensor

func yieldCore() {}
