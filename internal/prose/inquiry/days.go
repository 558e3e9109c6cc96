package inquiry

import (
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
)

type partOfDay int

const (
	anyPart partOfDay = iota
	morning
	afternoon
	evening
)

func (t token) partOfDay() partOfDay {
	switch {
	case t.in("morning", "mornings", "breakfast"), t.clock && t.in("am"):
		return morning
	case t.in("afternoon", "afternoons", "lunch", "lunchtime", "noon", "midday"):
		return afternoon
	case t.in("evening", "evenings", "night", "nights", "nightly", "tonight", "bedtime", "dinner", "supper", "teatime"):
		return evening
	}
	return anyPart
}

func partAt(t time.Time) partOfDay {
	switch hour := t.Hour(); {
	case hour < 4 || hour >= 17:
		return evening
	case hour < 12:
		return morning
	}
	return afternoon
}

func (t token) weekday() (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if strings.EqualFold(strings.TrimSuffix(t.text, "s"), day.String()) {
			return day, true
		}
	}
	return 0, false
}

func isBareWeekday(all tokens) bool {
	_, ok := all.at(0).weekday()
	return ok && !all.has(token.figure) && !all.hasWord("last", "ago", "before")
}

// wholeDays widens a span to midnights. A night belongs to the day on which it began.
func wholeDays(s dates.Span) dates.Span {
	y, m, d := s.From.Date()
	from := time.Date(y, m, d, 0, 0, 0, 0, s.From.Location())
	if s.To.Sub(s.From) < 23*time.Hour {
		s.To = from.AddDate(0, 0, 1)
	}
	return dates.Span{From: from, To: s.To}
}

func overlap(a, b dates.Span) bool { return a.From.Before(b.To) && b.From.Before(a.To) }

// isDeed reports whether the note tells what happened, or did not, as against what will or what always does.
func isDeed(all tokens) bool {
	for i, t := range all {
		switch before := all.at(i - 1); {
		case t.is("plan") && !t.past() && !t.stop || t.in("will", "must", "should", "might", "ll", "'ll") && t.stop:
			return false
		case t.past() && !t.named() && !before.in("is", "are", "be", "to", "get", "gets") && !isArticle(before):
			return true
		}
	}
	return false
}

// onTheDay reports whether the note holds for the day, and the part of it, that the question is about.
func (r *reading) onTheDay() bool {
	days, deed := r.days, isDeed(r.words)
	if days == nil && deed && (r.meansToday() || r.isOneHelping()) {
		days = []dates.Span{{From: r.now, To: r.now}}
	}
	return r.inThePart(deed) && (days == nil || slices.ContainsFunc(days, func(s dates.Span) bool { return r.holdsOn(wholeDays(s), deed) }))
}

// meansToday reports whether a question with no date is about what is done every day: "have I had my tablets?"
func (q *Inquiry) meansToday() bool {
	if q.want == yesOrNo && q.all.hasClass("burner") && q.all.hasWord("off") {
		return true
	}
	return (q.all.hasClass("routine") || q.asksOfADose()) && !q.all.hasWord("last", "ever") && !q.all.hasClass("role") &&
		(q.want == yesOrNo && (q.past || q.all.has(token.past)) || q.past && (q.want == aThing || q.want == aClockTime || q.want == aNumber))
}

// asksOfADose reports whether the question ends in "take my X" or "take them", where X may be a medicine that the thesaurus lacks.
func (q *Inquiry) asksOfADose() bool {
	i := slices.IndexFunc(q.all, func(t token) bool { return t.in("take", "taken") })
	return i >= 0 && (q.all.at(i+1).in("them", "it") || q.all.at(i+1).in("my", "his", "her") && endsPhrase(q.all, i+2))
}

// isOneHelping reports whether the question is about how things stand, and the note only that a dose or a meal was once had.
func (r *reading) isOneHelping() bool {
	if r.past || !r.all.hasClass("routine") || r.all.hasClass("forbid") || r.all.hasWord("can") || !isDeed(r.words) {
		return false
	}
	i := slices.IndexFunc(r.words, func(t token) bool { return t.in("took", "taken", "had", "gave", "given", "ate", "eaten") })
	for ; 0 <= i && i < len(r.words) && (!r.words[i].stop || isArticle(r.words[i]) || r.words[i].past()); i++ {
		if r.words[i].is("routine") {
			return true
		}
	}
	return false
}

func (r *reading) inThePart(deed bool) bool {
	i := slices.IndexFunc(r.all, func(t token) bool { return t.partOfDay() != anyPart && !t.is("routine") })
	switch {
	case i < 0:
		return true
	case r.words.has(func(t token) bool { return t.partOfDay() != anyPart }):
		return r.words.has(func(t token) bool { return t.partOfDay() == r.all[i].partOfDay() })
	case r.words.has(func(t token) bool { return t.clock }):
		return !r.words.hasWord("pm") || r.all[i].partOfDay() != morning
	}
	return deed && partAt(r.Time) == r.all[i].partOfDay() || !deed && r.mentions != nil
}

func (r *reading) holdsOn(day dates.Span, deed bool) bool {
	open := r.isAgenda() || r.needs == nil
	if open && deed != r.past {
		return false
	}
	for _, m := range r.mentions {
		if overlap(wholeDays(m.Span), day) {
			return true
		}
	}
	recurs, weekdays := r.words.has(token.often), false
	for i, t := range r.words {
		weekday, ok := t.weekday()
		if weekdays = weekdays || ok || t.in("weekdays", "weekends"); !ok && !t.in("weekdays", "weekends") {
			continue
		}
		// A weekday with no date comes round again, and one that was named today is the one asked about.
		again := !t.dated && !r.past || r.all.has(t.same) && !r.all.hasWord("next", "last") && !r.words.at(i-1).in("next", "last") &&
			r.now.Sub(r.Time) < 12*time.Hour
		for d := day.From; again && d.Before(day.To) && d.Sub(day.From) < 7*24*time.Hour; d = d.AddDate(0, 0, 1) {
			if weekend := d.Weekday() == time.Saturday || d.Weekday() == time.Sunday; ok && d.Weekday() == weekday ||
				!ok && weekend == t.in("weekends") {
				return !open || ok && day.To.Sub(day.From) < 3*24*time.Hour
			}
		}
	}
	if weekdays || r.mentions != nil {
		return false
	}
	daily := recurs && !r.words.hasWord("week", "weekly", "month", "monthly", "year") ||
		r.words.has(func(t token) bool { return t.partOfDay() != anyPart && (r.want != aThing || !r.asks(t)) })
	return !open && daily && !deed && !r.past || overlap(day, dates.Span{From: r.Time, To: r.Time.Add(1)}) && (!open || deed)
}

// inTense reports whether the note tells of a deed where the question asks about one.
func (r *reading) inTense() bool {
	ahead := r.mentions != nil && !slices.ContainsFunc(r.mentions, func(m dates.Mention) bool { return !m.From.After(r.Time) })
	switch {
	case r.want != yesOrNo && r.days == nil && r.isOneHelping():
		return false
	case !r.past || r.asked != nil:
		return true
	case ahead && (r.want == yesOrNo || r.want == aWay || r.want == aThing && !isDeed(r.words)):
		// "booked for June" is a deed, but only that of booking
		return r.words.has(func(t token) bool { return t.past() && r.asks(t) }) || r.all.hasWord("say", "tell", "mention", "decide", "agree")
	case isDeed(r.words):
		return true
	case r.want == yesOrNo, r.all.hasClass("routine"), r.all.hasWord("last") && r.days == nil:
		return r.words.hasWord("not", "no") && r.words.hasWord("yet", "today") || r.all.hasWord("say", "tell", "mention")
	}
	return !r.words.has(func(t token) bool { return t.is("plan") && !t.in("to", "do", "have", "of", "about", "be", "not") }) ||
		r.all.hasWord("say", "tell", "decide", "agree", "want")
}

// saysWhen reports whether the note has a time that fits the question's tense.
func (r *reading) saysWhen() bool {
	deed := isDeed(r.words)
	switch {
	case r.past && deed:
		return true // if nothing else, the note's own time
	case r.mentions != nil && !r.past && !r.words.hasWord("born", "married") &&
		!slices.ContainsFunc(r.mentions, func(m dates.Mention) bool { return m.To.After(r.Time) }) &&
		r.words.hasWord("last", "ago", "yesterday"):
		return false
	case deed && !r.words.hasWord("born", "married") && !r.words.hasWord("to", "for", "until", "is", "are"):
		return slices.ContainsFunc(r.mentions, func(m dates.Mention) bool { return m.From.After(r.Time) })
	}
	for i, t := range r.words {
		if t.timely() && !r.all.has(t.same) || t.often() && !t.stop || t.in("every", "each") || t.in("until", "till") ||
			t.partOfDay() != anyPart && !r.all.has(t.same) ||
			t.is("span") && r.words.at(i-1).number() && r.words.at(i-2).in("in", "within", "to") ||
			t.in("th", "st", "nd", "rd") && r.words.at(i-1).figure() || t.in("after", "before", "whenever") {
			return true
		}
	}
	return r.days != nil && r.mentions != nil
}

// Passed reports whether all that a note looked forward to, when it was said, is over by now.
func Passed(text string, said, now time.Time) bool {
	mentions := dates.Find(text, said)
	all := tokenize(text, mentions)
	if all.hasWord("birthday", "anniversary", "from", "since") && !all.hasWord("to", "until", "party") {
		return false // it comes round again, or has only begun
	}
	deed, passed := isDeed(all), false
	for _, m := range mentions {
		if m.To.After(now) {
			return false
		}
		passed = passed || m.From.After(said) || !deed && m.To.After(said)
	}
	return passed
}
