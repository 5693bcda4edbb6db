package input

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// A Path names an input: a file, a folder, FILE.npz:NAME or FILE:DTYPE:SHAPE. Only the disk
// can say which of them some text means, so it is asked once. The zero Path names nothing.
type Path struct {
	text       string
	fileLength int32 // of the start of the text that names the file; a colon follows it, if anything does
	isRaw      bool
}

// ParsePath reads what a user typed. If a file has that very name, the path is that file.
func ParsePath(text string) Path {
	if !strings.Contains(text, ":") || exists(text) {
		return FilePath(text)
	}
	if raw, isRaw := splitRaw(text); isRaw {
		return Path{text, int32(len(raw.file)), true}
	}
	return Path{text, int32(len(archiveOf(text))), false}
}

// ParsePaths is ParsePath for a list.
func ParsePaths(texts []string) []Path {
	paths := make([]Path, len(texts))
	for i, text := range texts {
		paths[i] = ParsePath(text)
	}
	return paths
}

// FilePath is the path of a whole file, whatever its name looks like.
func FilePath(name string) Path { return Path{name, int32(len(name)), false} }

// archiveOf returns the FILE of FILE:NAME, or all of the text if there is no such file.
func archiveOf(text string) string {
	for i := len(volumeOf(text)); i < len(text); i++ {
		if text[i] == ':' && (text[:i] == Stdin || isFile(text[:i])) {
			return text[:i]
		}
	}
	return text
}

// volumeOf is a path's drive on Windows, where Go would take the "-:" of standard input for one.
func volumeOf(path string) string {
	if strings.HasPrefix(path, Stdin+":") {
		return ""
	}
	return filepath.VolumeName(path)
}

func (p Path) String() string { return p.text }

// File is the name of the file, without any member, dtype or shape.
func (p Path) File() string { return p.text[:p.fileLength] }

// IsStdin reports whether the file is standard input.
func (p Path) IsStdin() bool { return p.File() == Stdin }

// IsRaw reports whether the path is FILE:DTYPE:SHAPE.
func (p Path) IsRaw() bool { return p.isRaw }

// IsMember reports whether the path is FILE.npz:NAME.
func (p Path) IsMember() bool { return !p.isRaw && int(p.fileLength) < len(p.text) }

// IsFolder reports whether the path names a folder.
func (p Path) IsFolder() bool { return IsFolder(p.text) }

// Key is the NAME of a path that IsMember.
func (p Path) Key() string { return p.text[p.fileLength+1:] }

// WithKey is the path of a member of this archive.
func (p Path) WithKey(key string) Path { return Path{p.File() + ":" + key, p.fileLength, false} }

// Stat describes the file as it is now, or returns nil.
func (p Path) Stat() fs.FileInfo {
	if p.IsStdin() {
		info, _ := os.Stdin.Stat()
		return info
	}
	info, _ := os.Stat(p.File())
	return info
}

// LastChange is the latest time at which a file may have got its content. Unlike the time
// of modification, it cannot be set back by mv, cp -p or tar.
func LastChange(info fs.FileInfo) time.Time {
	if placed := placedAt(info); placed.After(info.ModTime()) {
		return placed
	}
	return info.ModTime()
}

// CheckPaths refuses empty paths, which come of unset shell variables, and standard
// input named twice.
func CheckPaths(paths ...Path) error {
	if slices.Contains(paths, Path{}) {
		return errors.New("a path is empty")
	}
	first := slices.IndexFunc(paths, Path.IsStdin)
	if first >= 0 && slices.ContainsFunc(paths[first+1:], Path.IsStdin) {
		return errors.New(`standard input ("-") can be read only once`)
	}
	return nil
}
