package dates

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// kind is the part that a token can play in a date, and says what its value is.
type kind uint8

const (
	none     kind = iota
	digits        // the number
	count         // a number word: the number, or 0 for "few" and the like
	ordinal       // the number
	month         // 1 to 12
	weekday       // days since Monday
	season        // its first month
	period        // a unit
	shift         // -1 for "last", 0 for "this", 1 for "next"
	namedDay      // days from today
	dayPart       // an index in dayParts
	third         // 0 for "early", 1 for "mid", 2 for "late"
	other         // the word "other"
)

type lexeme struct {
	kind  kind
	value int
}

// maxDigits is the length of a year, the longest number in a date.
const maxDigits = 4

func lexemeOf(s *scan.Scanner) lexeme {
	word := s.Word()
	switch {
	case s.Class == scan.Letters:
		return lexemeOfWord(strings.TrimSuffix(word, "'s"))
	case s.Class != scan.Digits || word == "" || len(word) > maxDigits:
		return lexeme{}
	}
	value := 0
	for i := range len(word) {
		value = value*10 + int(word[i]-'0')
	}
	return lexeme{digits, value}
}

func lexemeOfWord(word string) lexeme {
	switch word {
	case "january", "jan":
		return lexeme{month, 1}
	case "february", "feb":
		return lexeme{month, 2}
	case "march", "mar":
		return lexeme{month, 3}
	case "april", "apr":
		return lexeme{month, 4}
	case "may":
		return lexeme{month, 5}
	case "june", "jun":
		return lexeme{month, 6}
	case "july", "jul":
		return lexeme{month, 7}
	case "august", "aug":
		return lexeme{month, 8}
	case "september", "sept", "sep":
		return lexeme{month, 9}
	case "october", "oct":
		return lexeme{month, 10}
	case "november", "nov":
		return lexeme{month, 11}
	case "december", "dec":
		return lexeme{month, 12}
	case "monday", "mon":
		return lexeme{weekday, 0}
	case "tuesday", "tues", "tue":
		return lexeme{weekday, 1}
	case "wednesday", "weds", "wed":
		return lexeme{weekday, 2}
	case "thursday", "thurs", "thur", "thu":
		return lexeme{weekday, 3}
	case "friday", "fri":
		return lexeme{weekday, 4}
	case "saturday", "sat":
		return lexeme{weekday, 5}
	case "sunday", "sun":
		return lexeme{weekday, 6}
	case "spring":
		return lexeme{season, 3}
	case "summer":
		return lexeme{season, 6}
	case "autumn", "fall":
		return lexeme{season, 9}
	case "winter":
		return lexeme{season, 12}
	case "minute", "minutes", "min", "mins":
		return lexeme{period, int(minutes)}
	case "hour", "hours", "hr", "hrs":
		return lexeme{period, int(hours)}
	case "day", "days", "nights":
		return lexeme{period, int(days)}
	case "weekend", "weekends":
		return lexeme{period, int(weekends)}
	case "week", "weeks", "wk", "wks":
		return lexeme{period, int(weeks)}
	case "fortnight":
		return lexeme{period, int(fortnights)}
	case "month", "months":
		return lexeme{period, int(months)}
	case "quarter", "quarters":
		return lexeme{period, int(quarters)}
	case "year", "years", "yr", "yrs":
		return lexeme{period, int(years)}
	case "last", "past", "previous", "final":
		return lexeme{shift, -1}
	case "this", "current":
		return lexeme{shift, 0}
	case "next", "coming", "upcoming":
		return lexeme{shift, 1}
	case "anteayer", "vorgestern":
		return lexeme{namedDay, -2}
	case "yesterday", "ayer", "hier", "gestern":
		return lexeme{namedDay, -1}
	case "today", "tonight", "tonite", "hoy", "aujourd'hui", "heute":
		return lexeme{namedDay, 0}
	case "tomorrow", "tmrw", "mañana", "demain", "morgen":
		return lexeme{namedDay, 1}
	case "übermorgen":
		return lexeme{namedDay, 2}
	case "morning":
		return lexeme{dayPart, morning}
	case "afternoon":
		return lexeme{dayPart, afternoon}
	case "evening":
		return lexeme{dayPart, evening}
	case "night":
		return lexeme{dayPart, night}
	case "early", "start", "beginning":
		return lexeme{third, 0}
	case "mid", "middle":
		return lexeme{third, 1}
	case "late", "end":
		return lexeme{third, 2}
	case "other":
		return lexeme{other, 0}
	case "a", "an":
		return lexeme{count, 1}
	case "couple", "few", "several":
		return lexeme{count, 0}
	case "first":
		return lexeme{ordinal, 1}
	case "second":
		return lexeme{ordinal, 2}
	case "third":
		return lexeme{ordinal, 3}
	}
	if n := words.Cardinal(word); n > 0 {
		return lexeme{count, n}
	}
	if strings.HasSuffix(word, "th") {
		if i := slices.Index(ordinals[:], word); i >= 0 {
			return lexeme{ordinal, i}
		}
	}
	return lexeme{}
}

var ordinals = [...]string{
	4: "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth", "thirteenth",
	"fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth",
	30: "thirtieth",
}

// isEveryday reports whether a month or weekday is also an everyday word, and
// is not written as a name.
func (p *parser) isEveryday() bool {
	return !p.titled() && isAny(&p.Scanner, "may", "march", "mar", "sat", "sun", "wed", "mon")
}

// isAbbreviated reports whether a month or weekday is cut short.
func (p *parser) isAbbreviated() bool {
	if p.kind == weekday {
		return !strings.Contains(p.Word(), "day")
	}
	return len(p.Word()) == len("jan") && !p.Is("may") || p.Is("sept")
}
