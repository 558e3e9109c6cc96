package capture

import (
	"slices"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	devices := []Device{{ID: "0", Name: "USB Audio 2"}, {ID: "2", Name: "USB Audio"}, {ID: "7", Name: "pulse", Default: true}}
	for wanted, want := range map[string]string{
		"": "7", "default": "7", "2": "2", "USB Audio": "2", "audio 2": "0",
		"usb":   `"usb" could be any of 0 (USB Audio 2), 2 (USB Audio)`,
		"phone": `there is no microphone "phone"; choose from 0 (USB Audio 2), 2 (USB Audio), 7 (pulse)`,
	} {
		device, err := choose(devices, "microphone", wanted)
		if err != nil && err.Error() != want || err == nil && device.ID != want {
			t.Errorf("%q: got %+v and %v, want %s", wanted, device, err, want)
		}
	}
}

// The lists follow the format strings in ffmpeg's source.
func TestCameraLists(t *testing.T) {
	for system, c := range map[string]struct {
		list  string
		want  []Device
		input string
	}{
		"linux": {
			"Auto-detected sources for video4linux2,v4l2:\n  /dev/video10 [Loopback] (none)\n  /dev/video2 [Porch [HD]]\n",
			[]Device{{ID: "/dev/video2", Name: "Porch [HD]", Default: true}, {ID: "/dev/video10", Name: "Loopback"}},
			"-f v4l2 -i /dev/video2",
		},
		"darwin": {
			"[AVFoundation indev @ 0x1] AVFoundation video devices:\n[AVFoundation indev @ 0x1] [0] Capture screen 0\n" +
				"[AVFoundation indev @ 0x1] [1] Porch\n[AVFoundation indev @ 0x1] AVFoundation audio devices:\n[AVFoundation indev @ 0x1] [0] Headset\n",
			[]Device{{ID: "1", Name: "Porch", Default: true}},
			"-f avfoundation -framerate 30 -i 1:none",
		},
		"windows": {
			"[dshow @ 01] \"Headset\" (audio)\r\n[dshow @ 01]   Alternative name \"@device_cm_1\"\r\n" +
				"[dshow @ 01] \"Porch (HD)\" (video, audio)\r\n[dshow @ 01]   Alternative name \"@device_pnp_2\"\r\n",
			[]Device{{ID: "@device_pnp_2", Name: "Porch (HD)", Default: true}},
			"-f dshow -i video=@device_pnp_2",
		},
	} {
		d := driverOf(system)
		if got := d.cameras(c.list); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v", system, got)
		} else if input := strings.Join(d.input(got[0].ID), " "); input != c.input {
			t.Errorf("%s: got %s", system, input)
		}
	}
}
