package input

import (
	"strings"
	"testing"
)

func TestAMembersNameChangesOnlyIfItCannotFit(t *testing.T) {
	letters, escaped := strings.Repeat("ж", 41), strings.Repeat("%D0%B6", 41)
	for key, want := range map[string]string{
		letters + "abc":   "folder/d." + escaped + "abc.npy", // 255 bytes
		letters + "abcd":  "folder/d." + letters + "abcd.npy",
		letters + "/\xff": "folder/d." + letters + "%2F%FF.npy",
	} {
		if got := MemberName("folder/d.npz", key); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
