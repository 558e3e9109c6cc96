package dates

import "time"

// unit is a period that time is counted in.
type unit int

const (
	minutes unit = iota
	hours
	days
	weekends
	weeks
	fortnights
	months
	quarters
	years
)

const (
	day      = 24 * time.Hour
	week     = 7 * day
	saturday = 5 // days since Monday
)

// The parts of a day, and the hours that they cover.
const (
	morning = iota
	afternoon
	evening
	night
)

var dayParts = [...]struct{ from, to time.Duration }{
	morning: {0, 12}, afternoon: {12, 18}, evening: {17, 24}, night: {18, 24 + 6},
}

func date(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

func dayOf(t time.Time) Span {
	from := t.Truncate(day)
	return Span{from, from.Add(day)}
}

func monthsFrom(year, month, n int) Span { return Span{date(year, month, 1), date(year, month+n, 1)} }

func sinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

// add returns t moved by n units. A month after 31 January is the end of February.
func (u unit) add(t time.Time, n int) time.Time {
	switch u {
	case minutes:
		return t.Add(time.Duration(n) * time.Minute)
	case hours:
		return t.Add(time.Duration(n) * time.Hour)
	case days:
		return t.AddDate(0, 0, n)
	case weekends, weeks:
		return t.AddDate(0, 0, 7*n)
	case fortnights:
		return t.AddDate(0, 0, 14*n)
	case quarters:
		n *= 3
	case years:
		n *= 12
	}
	moved := t.AddDate(0, n, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// holding returns the calendar period that t is in. Weeks start on Monday, and
// a weekend is that of t's week. Nothing is shorter than a day.
func (u unit) holding(t time.Time) Span {
	switch u {
	case weekends:
		end := weeks.holding(t).To
		return Span{end.Add(-2 * day), end}
	case weeks, fortnights:
		from := days.add(t.Truncate(day), -sinceMonday(t))
		return Span{from, u.add(from, 1)}
	case months:
		return monthsFrom(t.Year(), int(t.Month()), 1)
	case quarters:
		return monthsFrom(t.Year(), int(t.Month()-(t.Month()-1)%3), 3)
	case years:
		return monthsFrom(t.Year(), 1, 12)
	}
	return dayOf(t)
}

// around returns what t stands for when it was reached by counting in u.
// "Two weeks ago" is rough, but has nothing to do with Mondays.
func (u unit) around(t time.Time) Span {
	if u == weeks || u == fortnights {
		return Span{dayOf(t).From.Add(-3 * day), dayOf(t).To.Add(3 * day)}
	}
	return u.holding(t)
}

// part returns a part of the day that s starts.
func (s Span) part(which int) Span {
	return Span{s.From.Add(dayParts[which].from * time.Hour), s.From.Add(dayParts[which].to * time.Hour)}
}

// third returns the first, second or last third of s, in whole days.
func (s Span) third(n int) Span {
	length := int(s.To.Sub(s.From) / day)
	if length < 3 {
		return s
	}
	return Span{days.add(s.From, length*n/3), days.add(s.From, length*(n+1)/3)}
}

// nextWeekday returns the first day from t on that is the given weekday.
func nextWeekday(t time.Time, weekday int) time.Time {
	return days.add(t.Truncate(day), (weekday-sinceMonday(t)+7)%7)
}
