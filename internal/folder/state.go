package folder

import (
	"path"
	"strconv"
	"strings"
	"time"
)

// A state is what the file system says of a file without its being read.
type state struct {
	device, inode     uint64
	size              int64
	modified, changed time.Time
}

// File systems read a coarse clock, and some keep only every other second.
const fineTick, coarseTick = 50 * time.Millisecond, 2 * time.Second

// settled reports whether any change after a time is sure to give another state.
func (s state) settled(at time.Time) bool {
	tick := fineTick
	if s.changed.Nanosecond()%int(10*time.Millisecond) == 0 {
		tick = coarseTick
	}
	return at.Sub(s.changed).Abs() > tick
}

// version writes a state down, with a number that stands for how files are read.
func (s state) version(reading uint64) string {
	text := make([]byte, 0, 80)
	for _, n := range [...]uint64{s.device, s.inode, uint64(s.size), uint64(s.modified.UnixNano()), uint64(s.changed.UnixNano()), reading} {
		text = append(strconv.AppendUint(text, n, 36), ' ')
	}
	return string(text)
}

// unsettled follows the version of a file that was not settled, so that it matches no state.
const unsettled = "?"

// deviceOf returns the part of a version that tells its device.
func deviceOf(version string) string {
	device, _, _ := strings.Cut(version, " ")
	return device
}

// identityOf returns the part of a version that a change of name leaves alone.
func identityOf(version string) string {
	const fields = 4 // the device, the inode, the size and the modification time
	parts := strings.SplitN(version, " ", fields+1)
	return strings.Join(parts[:min(len(parts), fields)], " ")
}

// deviceAbove returns that of the nearest folder above a file that exists.
func deviceAbove(name string) string {
	folder := path.Dir(name)
	s, err := stat(folder)
	if err != nil && folder != name {
		return deviceAbove(folder)
	}
	return deviceOf(s.version(0))
}
