package words

import "testing"

func TestShellLine(t *testing.T) {
	got := ShellLine([]string{"--width", "1,1;2,0", "-1.5", "", "a b", `"it's"`, "$x", "a\n'\x1b"})
	want := `--width "1,1;2,0" -1.5 "" "a b" '"it'\''s"' '$x' $'a\012\047\033'`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
