package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// logBytes is the size at which the log is set aside, in place of the one before.
	logBytes = 256 << 10
	// longestFailure is in characters.
	longestFailure = 400
	// toldMark is the line that follows the failures that the user has been told of.
	toldMark = "(reported)"
)

// A Failure is a line of the log.
type Failure struct {
	Time    time.Time `json:"time"`
	Message string    `json:"message"`
	// Told says that a conversation has started with a word of it.
	Told bool `json:"told"`
}

// LogPath returns the file in which the hooks of a store note their failures.
func LogPath(store string) string { return filepath.Join(folderOf(store), "failures.log") }

// Failures returns the log of a store's hooks, the oldest first.
func Failures(store string) (failures []Failure) {
	older, _ := os.ReadFile(LogPath(store) + ".old")
	newer, _ := os.ReadFile(LogPath(store))
	told := 0
	for line := range strings.Lines(string(older) + string(newer)) {
		stamp, message, _ := strings.Cut(strings.TrimSpace(line), " ")
		if t, err := time.Parse(time.RFC3339, stamp); err == nil {
			failures = append(failures, Failure{Time: t, Message: message})
		} else if stamp == toldMark {
			told = len(failures)
		}
	}
	for i := range told {
		failures[i].Told = true
	}
	return failures
}

// logFailure appends a line, and returns its message.
func logFailure(store, event string, failure error) string {
	message := clip(fmt.Sprintf("%s: %v", event, failure), longestFailure)
	if info, err := os.Stat(LogPath(store)); err == nil && info.Size() > logBytes {
		_ = os.Rename(LogPath(store), LogPath(store)+".old")
	}
	appendLine(store, time.Now().Format(time.RFC3339)+" "+message)
	return message
}

// appendLine has nowhere to report its own failure.
func appendLine(store, line string) {
	if store != "" {
		_ = writeFile(LogPath(store), os.O_APPEND, line+"\n")
	}
}

// notice returns a line for the user on the failures since the last one, or "".
// The latest is passed in, since the log may be what cannot be written.
func notice(store, latest string) string {
	count, last := 0, ""
	for _, f := range Failures(store) {
		if !f.Told {
			count, last = count+1, f.Message
		}
	}
	if latest != "" && latest != last {
		count, last = count+1, latest
	}
	if count == 0 {
		return ""
	}
	appendLine(store, toldMark)
	times := "once"
	if count > 1 {
		times = fmt.Sprintf("%d times", count)
	}
	return fmt.Sprintf(`Cortext's hooks failed %s (%s). Run "cortext_cli doctor".`, times, last)
}

// writeFile writes in one call, so that lines that are appended side by side stay whole.
func writeFile(path string, flag int, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flag, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}
