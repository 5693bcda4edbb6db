//go:build linux

package output

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// aclOf encodes an ACL that also names the user 4321.
func aclOf(owner, named, group, mask, others uint16) []byte {
	const version, tagOwner, tagNamedUser, noID = 2, 0x01, 0x02, 0xffffffff
	acl := binary.LittleEndian.AppendUint32(nil, version)
	add := func(tag, rights uint16, id uint32) {
		acl = binary.LittleEndian.AppendUint16(acl, tag)
		acl = binary.LittleEndian.AppendUint16(acl, rights)
		acl = binary.LittleEndian.AppendUint32(acl, id)
	}
	add(tagOwner, owner, noID)
	add(tagNamedUser, named, 4321)
	add(tagOwningGroup, group, noID)
	add(tagMask, mask, noID)
	add(tagOthers, others, noID)
	return acl
}

func setOrSkip(t *testing.T, path, name string, value []byte) {
	if err := unix.Setxattr(path, name, value, 0); err != nil {
		t.Skipf("cannot set %s: %v", name, err)
	}
}

// wantAccess replaces a file, and checks its mode and ACL afterwards.
func wantAccess(t *testing.T, path string, mode fs.FileMode, acl []byte) {
	t.Helper()
	check(t, writeNew(t.Context(), new(Writer), Request{}, []string{path}, succeed))
	wantFolder(t, path, "new", 1)
	got, _ := getAttribute(path, posixACL)
	if Stat(path).Mode() != mode || !bytes.Equal(got, acl) {
		t.Errorf("mode %v and ACL %x; want %v and %x", Stat(path).Mode(), got, mode, acl)
	}
}

func TestTheACLAndUserAttributesAreKept(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		setOrSkip(t, path, posixACL, aclOf(6, 6, 0, 6, 0))
		setOrSkip(t, path, "user.origin", []byte("lab"))
		wantAccess(t, path, 0o660, aclOf(6, 6, 0, 6, 0))
		if got, _ := getAttribute(path, "user.origin"); string(got) != "lab" {
			t.Errorf("the attribute became %q", got)
		}
	})
}

func TestTheFoldersDefaultACLAdmitsNobodyNew(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		setOrSkip(t, filepath.Dir(path), "system.posix_acl_default", aclOf(7, 7, 7, 7, 7))
		wantAccess(t, path, 0o640, nil)
	})
}

func TestAnACLThatCannotBeKeptLeavesTheFilePrivate(t *testing.T) {
	replace(t, &setAttribute, func(*os.File, string, []byte) error { return unix.ENOSPC })
	eachWay(t, func(t *testing.T, path string) {
		setOrSkip(t, path, posixACL, aclOf(6, 0, 4, 4, 4))
		wantAccess(t, path, 0o600, nil)
	})
}

func TestAnotherGroupGainsNothing(t *testing.T) {
	replace(t, &chown, func(*os.File, int, int) error { return unix.EPERM })
	eachWay(t, func(t *testing.T, path string) {
		wantAccess(t, path, 0o640, nil) // the group is the same anyway
		giveAway := func() {
			if err := os.Chown(path, -1, 4321); err != nil {
				t.Skip(err)
			}
		}
		for old, want := range map[fs.FileMode]fs.FileMode{0o660: 0o600, 0o664: 0o644, 0o604: 0o600} {
			giveAway()
			check(t, os.Chmod(path, old))
			wantAccess(t, path, want, nil)
		}
		giveAway()
		setOrSkip(t, path, posixACL, aclOf(6, 6, 4, 6, 0))
		wantAccess(t, path, 0o660, aclOf(6, 6, 0, 6, 0))
	})
}

func TestAMountThatRefusesChmodIsWritten(t *testing.T) {
	defer unix.Umask(unix.Umask(0o022))
	eachWay(t, func(t *testing.T, path string) {
		replace(t, &chmod, func(*os.File, fs.FileMode) error { return unix.EPERM })
		wantAccess(t, path, 0o640, nil)

		chmod = func(f *os.File, _ fs.FileMode) error { // the mount also chooses the mode of new files
			check(t, f.Chmod(0o666))
			return unix.EPERM
		}
		check(t, os.WriteFile(path, []byte("old"), 0))
		wantAccess(t, path, 0o640, nil)
	})
}
