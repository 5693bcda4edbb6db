//go:build !manpages

// Tpad pads, crops, stacks, tiles and compares NumPy arrays.
package main

import "os"

func main() { os.Exit(run(os.Args[1:])) }
