//go:build !manpages

// Tpad pads, crops, stacks and compares NumPy arrays.
package main

import "os"

func main() { os.Exit(run(os.Args[1:])) }
