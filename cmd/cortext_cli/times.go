package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/lines"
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
		if back := slices.Index([]string{"today", "yesterday"}, strings.ToLower(value)); back >= 0 {
			value = time.Now().AddDate(0, 0, -back).Format(time.DateOnly)
		}
		*p, err = parseTime(value, time.Local, rule)
		return err
	}
}

// parseTime reads a time with an offset, or a date or a date and time in zone.
func parseTime(value string, zone *time.Location, rule dayRule) (time.Time, error) {
	t, ok := lines.ParseTime(value, zone, "2006-01-02T15:04:05", "2006-01-02T15:04")
	if !ok {
		t, ok = lines.ParseTime(value, zone, time.DateOnly)
		t = rule(t)
	}
	if !ok || t.Year() <= 1 { // the zero time means "not given"
		return time.Time{}, errors.New(`want a time such as 2026-07-14, "2026-07-14 14:00", 2026-07-14T14:00:00+02:00 or yesterday`)
	}
	return t, nil
}
