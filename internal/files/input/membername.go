package input

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestName is the most bytes that file systems allow in one part of a path.
const longestName = 255

// MemberName is the name in an output folder of a member of the archive that has the given
// name there. The key is escaped, so that it is never a path. If that is too long, its letters
// stay as they are. If that is too long as well, a hash stands for the end.
func MemberName(archive, key string) string {
	const suffix = ".npy"
	const room = longestName - len(suffix)
	folder, stem := filepath.Split(Stem(archive))
	key = strings.TrimSuffix(key, suffix)
	name := stem + "." + url.QueryEscape(key)
	if len(name) > room {
		name = stem + "." + escapeAllButLetters(key)
	}
	if len(name) > room {
		name = shorten(name, room)
	}
	return folder + name + suffix
}

func escapeAllButLetters(key string) string {
	var escaped strings.Builder
	for key != "" {
		r, size := utf8.DecodeRuneInString(key)
		if unicode.In(r, unicode.Letter, unicode.Mark) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(url.QueryEscape(key[:size]))
		}
		key = key[size:]
	}
	return escaped.String()
}

func shorten(name string, room int) string {
	hash := sha256.Sum256([]byte(name))
	end := fmt.Sprintf("~%x", hash[:8])
	return strings.ToValidUTF8(name[:room-len(end)], "") + end // the cut may split a letter
}
