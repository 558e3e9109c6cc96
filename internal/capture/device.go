package capture

import (
	"fmt"
	"strings"
)

// A Device is a microphone or a camera.
type Device struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Default bool   `json:"default"`
	// Rate is a microphone's own, in hertz.
	Rate int `json:"rate,omitempty"`
}

// choose returns the device with this ID or name, or the only one with it in its
// name. No name, or "default", is the default one.
func choose(devices []Device, kind, wanted string) (Device, error) {
	usual := wanted == "" || wanted == "default"
	var like []Device
	for _, d := range devices {
		switch {
		case usual && d.Default, !usual && (d.ID == wanted || d.Name == wanted):
			return d, nil
		case !usual && strings.Contains(strings.ToLower(d.Name), strings.ToLower(wanted)):
			like = append(like, d)
		}
	}
	switch {
	case len(like) == 1:
		return like[0], nil
	case len(devices) == 0:
		return Device{}, fmt.Errorf("found no %s", kind)
	case usual:
		return Device{}, fmt.Errorf("there is no default %s; choose from %s", kind, names(devices))
	case len(like) == 0:
		return Device{}, fmt.Errorf("there is no %s %q; choose from %s", kind, wanted, names(devices))
	}
	return Device{}, fmt.Errorf("%q could be any of %s", wanted, names(like))
}

func names(devices []Device) string {
	list := make([]string, len(devices))
	for i, d := range devices {
		list[i] = fmt.Sprintf("%s (%s)", d.ID, d.Name)
	}
	return strings.Join(list, ", ")
}
