package output

import (
	"io/fs"
	"os"
	"strings"
)

// isUserAttribute leaves out the system's own attributes, some of which hold the old content.
func isUserAttribute(name string) bool {
	return !strings.HasPrefix(name, "com.apple.") || strings.HasPrefix(name, "com.apple.metadata:")
}

// keepACL does nothing, as macOS gives ACLs only to C programs.
func keepACL(_ *os.File, _ string, _ []string, mode fs.FileMode, _ bool) fs.FileMode { return mode }
