package lines

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// ParseTime reads RFC 3339, also as strftime and SQL databases spell it, or else
// one of the local layouts in zone. It takes a space for the T.
func ParseTime(value string, zone *time.Location, local ...string) (time.Time, bool) {
	value = strings.Replace(strings.TrimSpace(value), " ", "T", 1)
	instants := []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00"}
	for _, layout := range append(instants, local...) {
		if t, err := time.ParseInLocation(layout, value, zone); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// A Time decodes a field into the time that it points To. It needs an offset,
// since a file does not say where it was written, and refuses the zero time,
// which means "not given".
type Time struct{ To *time.Time }

// UnmarshalJSON implements [json.Unmarshaler].
func (f Time) UnmarshalJSON(value []byte) error {
	if string(value) == "null" {
		return nil
	}
	var text string
	err := json.Unmarshal(value, &text)
	t, ok := ParseTime(text, time.UTC)
	if err != nil || !ok || t.IsZero() {
		return errors.New(`a time must be an RFC 3339 string with its offset, such as "2026-07-14T14:00:00+02:00"`)
	}
	*f.To = t
	return nil
}
