package output

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// keepAccess gives a new file the ACL of the old one at a path.
func keepAccess(f *os.File, path string, _ fs.FileInfo) access {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return accessKept // the file system has no ACLs
	}
	acl, _, err := descriptor.DACL()
	if err != nil || acl == nil {
		return accessKept
	}
	what := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
	if control, _, _ := descriptor.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		what |= windows.PROTECTED_DACL_SECURITY_INFORMATION // nothing is inherited from the folder
	}
	if err := windows.SetNamedSecurityInfo(f.Name(), windows.SE_FILE_OBJECT, what, nil, nil, acl, nil); err != nil {
		return accessWider
	}
	return accessKept
}
