//go:build !unix

package folder

import "os"

func stat(name string) (state, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return state{}, err
	}
	return state{size: info.Size(), modified: info.ModTime(), changed: info.ModTime()}, nil
}
