//go:build portaudio

// Cortext_mic reads a microphone for "cortext_cli listen". It is a program of its
// own so that cortext_cli neither needs PortAudio nor spends time loading it.
//
//	cortext_mic            list the microphones, as JSON
//	cortext_mic NAME RATE  write one's sound to stdout, as mono s16le
package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/gordonklaus/portaudio"

	"github.com/cortext/cortext/internal/capture"
)

const (
	// writesPerSecond sets the delay that a write adds, and how often silence wakes the machine.
	writesPerSecond = 25
	// bufferTime is what the device holds for us while the machine is busy. It may
	// add half as much delay.
	bufferTime = 120 * time.Millisecond
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", capture.Recorder, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if err := portaudio.Initialize(); err != nil {
		return err
	}
	defer portaudio.Terminate() //nolint:errcheck // the process ends
	devices, err := portaudio.Devices()
	if err != nil {
		return err
	}
	inputs := slices.DeleteFunc(slices.Clone(devices), func(d *portaudio.DeviceInfo) bool { return d.MaxInputChannels == 0 })
	if len(args) == 0 {
		return list(inputs)
	}
	rate, err := strconv.Atoi(args[len(args)-1])
	if len(args) != 2 || err != nil || rate < writesPerSecond {
		return errors.New("want no arguments, or a microphone's name and a rate")
	}
	i := slices.IndexFunc(inputs, func(d *portaudio.DeviceInfo) bool { return d.Name == args[0] })
	if i < 0 {
		return fmt.Errorf("the microphone %q has gone, or is in use", args[0])
	}
	return fmt.Errorf("record from %q: %w", args[0], record(inputs[i], rate))
}

func list(inputs []*portaudio.DeviceInfo) error {
	usual, _ := portaudio.DefaultInputDevice() // there need be none
	devices := make([]capture.Device, len(inputs))
	for i, d := range inputs {
		devices[i] = capture.Device{ID: strconv.Itoa(d.Index), Name: d.Name, Default: d == usual, Rate: int(d.DefaultSampleRate)}
	}
	return json.NewEncoder(os.Stdout).Encode(devices)
}

// record goes on until it fails, as it does when its reader has gone.
func record(device *portaudio.DeviceInfo, rate int) error {
	samples := make([]int16, rate/writesPerSecond)
	parameters := portaudio.HighLatencyParameters(device, nil)
	parameters.SampleRate, parameters.FramesPerBuffer = float64(rate), len(samples)
	parameters.Input.Latency = max(parameters.Input.Latency, bufferTime)
	stream, err := portaudio.OpenStream(parameters, samples)
	if err != nil {
		return err
	}
	defer stream.Close()
	if err := stream.Start(); err != nil {
		return err
	}
	for {
		if err := stream.Read(); errors.Is(err, portaudio.InputOverflowed) {
			fmt.Fprintln(os.Stderr, capture.Overrun)
		} else if err != nil {
			return err
		}
		if err := binary.Write(os.Stdout, binary.LittleEndian, samples); err != nil {
			return err
		}
	}
}
