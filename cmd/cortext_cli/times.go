package main

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// A dayRule picks the instant that a bare date stands for, given its midnight.
type dayRule func(midnight time.Time) time.Time

func startOfDay(midnight time.Time) time.Time { return midnight }

// afterDay lets an exclusive bound take in the whole day.
func afterDay(midnight time.Time) time.Time {
	year, month, day := midnight.Date()
	return time.Date(year, month, day+1, 0, 0, 0, 0, midnight.Location())
}

// endOfDay lets an inclusive bound do so. Times are stored to the microsecond.
func endOfDay(midnight time.Time) time.Time { return afterDay(midnight).Add(-time.Microsecond) }

func timeFlag(p *time.Time, rule dayRule) setter {
	return func(value string) (err error) {
		*p, err = parseTime(value, time.Local, rule)
		return err
	}
}

// parseTime reads a time with an offset, or a date or a date and time in zone.
func parseTime(value string, zone *time.Location, rule dayRule) (time.Time, error) {
	if t, ok := parseAny(value, zone, time.DateOnly); ok {
		return rule(t), nil
	}
	if t, ok := parseAny(value, zone, "2006-01-02T15:04:05", "2006-01-02T15:04"); ok {
		return t, nil
	}
	if t, ok := parseInstant(value); ok {
		return t, nil
	}
	return time.Time{}, errors.New(`want a time such as 2026-07-14, "2026-07-14 14:00" or 2026-07-14T14:00:00+02:00`)
}

// parseInstant reads RFC 3339, also as strftime and SQL databases spell it.
func parseInstant(value string) (time.Time, bool) {
	return parseAny(value, time.UTC, time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00")
}

// parseAny takes a space for the T. It refuses years that could give the zero
// time, which means "not given".
func parseAny(value string, zone *time.Location, layouts ...string) (time.Time, bool) {
	value = strings.Replace(strings.TrimSpace(value), " ", "T", 1)
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, value, zone); err == nil && t.Year() > 1 {
			return t, true
		}
	}
	return time.Time{}, false
}

// A timeField decodes a field of a request into the time that it points to.
// It needs an offset, since a file does not say where it was written.
type timeField struct{ to *time.Time }

func (f timeField) UnmarshalJSON(value []byte) error {
	if string(value) == "null" {
		return nil
	}
	var text string
	err := json.Unmarshal(value, &text)
	t, ok := parseInstant(text)
	if err != nil || !ok {
		return errors.New(`a time must be an RFC 3339 string with its offset, such as "2026-07-14T14:00:00+02:00"`)
	}
	*f.to = t
	return nil
}
