package output

import (
	"encoding/binary"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	posixACL = "system.posix_acl_access"
	nfsACL   = "system.nfs4_acl"
)

func isUserAttribute(name string) bool {
	return strings.HasPrefix(name, "user.") || name == "security.selinux"
}

// keepACL gives f the ACL of the file at a path, whose attributes are named, in place of any
// that it has inherited from its folder. It returns the mode that f should then be given.
func keepACL(f *os.File, path string, names []string, mode fs.FileMode, sameGroup bool) fs.FileMode {
	private := mode &^ (groupBits | otherBits)
	var err error
	switch {
	case slices.Contains(names, posixACL):
		err = copyPosixACL(f, path, sameGroup)
	case slices.Contains(names, nfsACL):
		if !sameGroup {
			return private
		}
		err = copyAttribute(f, path, nfsACL)
	case dropACL(f):
		return mode
	default:
		return private
	}
	if err != nil {
		return private // the mode alone would admit those whom the ACL kept out
	}
	info, err := f.Stat()
	if err != nil {
		return private
	}
	return mode&^fs.ModePerm | info.Mode().Perm() // which the ACL has set
}

// dropACL removes a file's ACL, and reports whether it now has none.
func dropACL(f *os.File) bool {
	if size, err := unix.Fgetxattr(int(f.Fd()), posixACL, nil); err != nil || size == 0 {
		return true
	}
	return unix.Fremovexattr(int(f.Fd()), posixACL) == nil
}

func copyPosixACL(f *os.File, path string, sameGroup bool) error {
	acl, err := getAttribute(path, posixACL)
	if err != nil {
		return err
	}
	if !sameGroup {
		narrowForAnotherGroup(acl)
	}
	return setAttribute(f, posixACL, acl)
}

// The kernel gives an ACL as a version and then entries: a tag, the rights and an id.
const (
	aclHeaderSize, aclEntrySize, aclRightsOffset = 4, 8, 2

	tagOwningGroup, tagNamedGroup, tagMask, tagOthers = 0x04, 0x08, 0x10, 0x20
)

// narrowForAnotherGroup does to an ACL what forAnotherGroup does to a mode.
func narrowForAnotherGroup(acl []byte) {
	entries := slices.Collect(slices.Chunk(acl[min(aclHeaderSize, len(acl)):], aclEntrySize))
	common := byte(otherBits)
	for _, entry := range entries {
		switch binary.LittleEndian.Uint16(entry) {
		case tagOwningGroup, tagNamedGroup, tagMask, tagOthers:
			common &= entry[aclRightsOffset]
		}
	}
	for _, entry := range entries {
		switch binary.LittleEndian.Uint16(entry) {
		case tagOwningGroup, tagOthers:
			entry[aclRightsOffset] = common
		}
	}
}
