package main

import (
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

// parseTime reads RFC 3339, or a date or a date and time in zone. It never
// returns the zero time, which would mean "not given".
func parseTime(value string, zone *time.Location, rule dayRule) (time.Time, error) {
	value = strings.Replace(strings.TrimSpace(value), " ", "T", 1)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		t, err := time.ParseInLocation(layout, value, zone)
		if err != nil || t.Year() <= 1 {
			continue
		}
		if layout == time.DateOnly {
			t = rule(t)
		}
		return t, nil
	}
	return time.Time{}, errors.New(`want a time such as 2026-07-14, "2026-07-14 14:00" or 2026-07-14T14:00:00+02:00`)
}
