package input

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// endless repeats a text, and counts the bytes that it has given.
type endless struct {
	text  string
	given int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.given+i)%len(e.text)]
	}
	e.given += len(p)
	return len(p), nil
}

func TestWhatIsNoListIsRefusedAtOnce(t *testing.T) {
	for _, c := range []struct {
		lead, repeated, want string
		mostRead             int
	}{
		{"\x93NUMPY\x01\x00v\x00{}\n", "a\x00", "not a list", 1 << 20},
		{"PK\x03\x04", "ab\x00", "not a list", 1 << 20},
		{"", "\x00", "not a list", 1 << 20},
		{"", "\n", "not a list", 1 << 20},
		{"", "x", "not a list", 1 << 20},
		{"", "y\n", "2000000 paths", 5 << 20},
	} {
		rest := &endless{text: c.repeated}
		_, err := readPaths(io.MultiReader(strings.NewReader(c.lead), rest))
		if err == nil || !strings.Contains(err.Error(), c.want) || rest.given > c.mostRead {
			t.Errorf("%q then %q: after %d bytes, got %v", c.lead, c.repeated, rest.given, err)
		}
	}
}

func TestUTF16NeedsAByteOrderMark(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, text := range []string{"a.npy\r\nb.npy\r\n", "данные.npy", "数据.npy\n", ".\n"} {
			bare, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text)
			if _, err := readPaths(strings.NewReader(bare)); err == nil || !strings.Contains(err.Error(), "UTF-16") {
				t.Errorf("%q: got %v", bare, err)
			}
			marked, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			if got, err := readPaths(strings.NewReader(marked)); err != nil || fmt.Sprint(got) != fmt.Sprint(strings.Fields(text)) {
				t.Errorf("%q: got %v, %v", marked, got, err)
			}
		}
	}
}

func TestNamesOfOneByteAreNotUTF16IfTheyExist(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"0", "1"} {
		if err := os.Mkdir(name, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := readPaths(strings.NewReader("0\x001\x00")); fmt.Sprint(got) != "[0 1]" {
		t.Errorf("got %v, %v", got, err)
	}
}
