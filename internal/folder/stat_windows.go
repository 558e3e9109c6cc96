package folder

import (
	"cmp"
	"io/fs"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_, _, _ int64 // the times of creation, access and writing
	changed windows.Filetime
	_       uint64 // the attributes
}

// stat includes the time of the last change of any kind, which copying and unpacking do not set back.
func stat(name string) (state, error) {
	info, basic, err := describe(name)
	if err != nil {
		return state{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	s := state{
		device:   uint64(info.VolumeSerialNumber),
		inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		modified: time.Unix(0, info.LastWriteTime.Nanoseconds()),
		changed:  time.Unix(0, basic.changed.Nanoseconds()),
	}
	if basic.changed == (windows.Filetime{}) { // FAT keeps none
		s.changed = s.modified
	}
	return s, nil
}

// describe asks for no right to read, so a file that is locked or only in the cloud is left in peace.
func describe(name string) (info windows.ByHandleFileInformation, basic basicInfo, err error) {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return info, basic, err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const itself = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT // be it a folder or a link
	handle, err := windows.CreateFile(wide, windows.FILE_READ_ATTRIBUTES, share, nil, windows.OPEN_EXISTING, itself, 0)
	if err != nil {
		return info, basic, err
	}
	err = cmp.Or(
		windows.GetFileInformationByHandle(handle, &info),
		windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))),
		windows.CloseHandle(handle))
	return info, basic, err
}
