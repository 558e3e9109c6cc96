package inquiry

import (
	"slices"
	"strings"
)

// A want is the sort of answer that a question asks for.
type want int

const (
	aThing want = iota
	yesOrNo
	aTime
	aClockTime
	aDuration
	aFrequency
	aPlace
	anAddress
	aPerson
	aName
	aNumber
	aPrice
	anAge
	aPhoneNumber
	anEmail
	aReason
	aWay
)

// readWant sets what the question wants. It returns the places of the words
// that only say so, and of those that name the sort of thing.
func (q *Inquiry) readWant() (spent, slots map[int]bool) {
	spent, slots = map[int]bool{}, map[int]bool{}
	at := slices.IndexFunc(q.all, func(t token) bool {
		return t.in("what", "whats", "which", "when", "whens", "where", "wheres", "who", "whos", "whose", "whom", "why", "how")
	})
	first := slices.IndexFunc(q.all, func(t token) bool { return !t.is("idle") && !t.in("and", "so", "but") })
	if opening := q.all.at(first); opening.stop && (opening.is("verb") ||
		opening.in("am", "could", "would", "shall", "may", "if", "whether", "isn", "doesn", "didn", "don")) {
		q.want = yesOrNo
		return spent, slots
	}
	word, next := q.all.at(at), q.all.at(at+1)
	switch word.text {
	case "when", "whens":
		q.want = aTime
	case "where", "wheres":
		q.want = aPlace
	case "who", "whos", "whose", "whom":
		q.want = aPerson
	case "why":
		q.want = aReason
	case "how":
		q.want, spent[at+1] = q.howWant(next)
	case "what", "which":
		for i := at + 1; !word.owns && (!q.all.at(i).stop || q.all.at(i).in("of") && q.all.at(i-1).is("idle")); i++ {
			if slots[i] = !isVerb(q.all[i]) || q.all.at(i+1).is("verb") || q.all.at(i+1).in("am"); !slots[i] {
				break
			}
		}
	}
	for i, t := range q.all {
		spent[i] = spent[i] || i == at || q.want == aFrequency && (t.in("times") || t.is("span"))
	}
	for i := range q.all {
		if w, n := q.attributeAt(i, slots[i]); n > 0 &&
			(q.want == aThing || q.want == w || q.want == aWay && w == aPhoneNumber || q.want == aNumber && w == aPrice) {
			for q.want = w; n > 0; n-- {
				spent[i+n-1] = true
			}
		}
	}
	return spent, slots
}

// howWant returns what "how" and the next word ask for, and whether that word says no more.
func (q *Inquiry) howWant(next token) (want, bool) {
	switch next.text {
	case "long":
		return aDuration, true
	case "often", "frequently":
		return aFrequency, true
	case "old":
		return anAge, true
	case "soon", "early":
		return aTime, true
	case "late":
		return aClockTime, false
	case "many":
		if q.all.hasWord("times") {
			return aFrequency, true
		}
		return aNumber, true
	case "much":
		if after := q.all.at(slices.IndexFunc(q.all, next.same) + 1); after.in("is", "are", "was", "were") &&
			!q.all.hasClass("drug", "routine") {
			return aPrice, true
		}
		return aNumber, true
	case "far", "big", "large", "high", "wide", "deep":
		return aNumber, true
	case "come":
		return aReason, true
	}
	if !next.stop {
		return aNumber, false // "how heavy"
	}
	return aWay, false
}

// attributeAt returns the want that some words name, from the one at i, and how many they are.
func (q *Inquiry) attributeAt(i int, slot bool) (want, int) {
	t, before, next := q.all[i], q.all.at(i-1), q.all.at(i+1)
	ends := endsPhrase(q.all, i)
	switch {
	case t.in("time") && slot:
		return aClockTime, 1
	case t.in("day", "days", "date", "month", "year", "night") && slot,
		t.in("date", "dates", "time") && ends && !next.in("of", "off") && !t.dated:
		return aTime, 1
	case t.in("phone", "mobile", "telephone", "cell", "contact") && next.in("number"):
		return aPhoneNumber, 2
	case t.in("number") && (before.owns || before.in("my") || next.in("for") && before.stop), t.in("phone", "mobile") && before.owns && ends,
		t.in("ring", "call", "phone", "reach", "contact") && before.in("i", "we"):
		return aPhoneNumber, 1
	case t.in("email") && next.in("address"):
		return anEmail, 2
	case t.in("email") && ends:
		return anEmail, 1
	case t.in("address") && !before.in("ip", "web", "mac", "email", "server"):
		return anAddress, 1
	case t.in("number") && !q.all.at(i-1).in("phone", "mobile") && ends, t.in("version", "amount"),
		t.in("level", "reading", "value", "count", "score") && ends && !before.stop && !before.owns && !before.named() &&
			!q.all.hasWord("book", "club"):
		return aNumber, 1
	case t.in("cost", "costs", "price", "charge", "charges", "fee", "money"), t.in("pay", "paid", "spend", "spent") && q.want == aNumber,
		t.in("rate") && before.owns:
		return aPrice, 1
	case t.in("age"):
		return anAge, 1
	case t.in("name", "names", "called", "named") && !before.in("who"):
		return aName, 1
	case t.in("for") && i == len(q.all)-1 && q.all.hasWord("is", "are") && !q.all.hasWord("time"), t.in("reason", "cause"):
		return aReason, 1
	}
	return aThing, 0
}

var (
	phoneNumber = pattern(`\d([ ()-]{0,2}\d){6,}|\b(ext|extension)\.? ?\d`)
	isoDate     = pattern(`\d{4}-\d\d-\d\d`)
	version     = pattern(`\d\.\d|\bv\d|[vV]ersion|\p{Lu}\S* \d`)
	email       = pattern(`\w@\w`)
	age         = pattern(`(?i)\b(years?|months?|weeks?)[ -]old\b|\b(aged?|turn(s|ed|ing)?) \w` +
		`|\b(is|am|was|'m|'s) (now )?(\d\d?|two|three|four|five|six|seven|eight|nine|ten)( now)?([,.]|$| and)|\bborn\b`)
)

// holdsWant reports whether the note has an answer of the sort that is wanted.
func (r *reading) holdsWant() bool {
	quantity := func(t token) bool { return t.number() && !t.timely() }
	switch r.want {
	case yesOrNo:
		return true
	case aTime:
		return r.saysWhen() || r.isGone() && !r.past
	case aClockTime:
		return r.words.has(func(t token) bool {
			return t.clock || t.partOfDay() != anyPart && r.all.hasWord("take") && !r.asks(t)
		}) ||
			r.past && isDeed(r.words) && r.mentions == nil
	case aDuration:
		return r.spare.hasClass("span") && r.words.has(func(t token) bool { return t.is("span") && !t.dated }) ||
			r.words.hasWord("until", "till", "words", "pages", "metres", "meters", "cm", "miles", "km") ||
			r.words.hasWord("since", "from", "to", "expires") && r.mentions != nil
	case aFrequency:
		return r.words.has(func(t token) bool {
			return t.often() || t.timely() && !t.dated && !t.clock || t.in("times", "once")
		})
	case aPlace:
		return r.saysWhere() || r.isGone()
	case anAddress:
		return r.saysWhere() && r.spare.hasClass("venue") ||
			r.words.hasWord("address", "lives", "live", "url", "http", "https", "home") &&
				r.spare.has(func(t token) bool { return t.named() || t.in("url", "http", "https") })
	case aPerson, aName:
		return r.saysWho()
	case aNumber:
		return r.spare.has(quantity) && (!r.all.hasWord("version") || r.saysVersion())
	case aPrice:
		return r.saysPrice()
	case anAge:
		return age().MatchString(r.Text)
	case aPhoneNumber:
		return phoneNumber().MatchString(isoDate().ReplaceAllString(r.kept(), "")) ||
			r.all.hasWord("for") && !r.all.hasWord("phone") && r.spare.has(quantity) && r.followsAsked(func(t token) bool { return t.in("code", "pin") })
	case anEmail:
		return email().MatchString(r.kept())
	case aReason:
		return r.saysWhy()
	case aThing, aWay:
	}
	return r.saysWhat()
}

func (r *reading) saysVersion() bool {
	return version().MatchString(r.Text) || r.followsAsked(token.figure)
}

// followsAsked reports whether the note has a word of some kind directly after one of the question's.
func (r *reading) followsAsked(kind func(token) bool) bool {
	for i, t := range r.words {
		if kind(t) && i > 0 && r.asks(r.words[i-1]) {
			return true
		}
	}
	return false
}

// saysWhy reports whether the note has a word of cause or purpose, or a second clause that may give one.
func (r *reading) saysWhy() bool {
	for i, t := range r.words {
		if next := r.words.at(i + 1); t.is("because") && !next.timely() &&
			(!t.in("to", "from") || !next.capital && !next.figure() && !r.asks(next)) {
			return true
		}
	}
	return len(clausesOf(r.words, r.Text)) > 1 || strings.ContainsAny(r.Text, ",:;—")
}

func (r *reading) saysWhat() bool {
	if r.all.hasClass("routine", "consume") && !r.negated && !r.all.hasClass("forbid") &&
		r.words.hasWord("allergic", "allergy", "intolerant") && !r.words.hasWord("takes", "taking", "eats", "needs", "so") {
		return false // what she is allergic to is not what she takes
	}
	for i, t := range r.words { // "to the hospital" does not say which
		if slices.ContainsFunc(r.needs, func(w need) bool { return w.slot && w.same(t) }) && r.words.at(i-1).in("the") &&
			r.words.at(i-2).in("to", "at", "in") &&
			r.words.at(i+1).stop && !r.words.at(i+2).named() {
			return false
		}
	}
	return r.spare.has(func(t token) bool {
		return !t.timely() || r.days == nil && r.all.hasWord("deadline", "birthday", "schedule", "hours") && !r.all.hasWord("do", "does")
	}) && (!r.negated || r.words.hasClass("forbid") || r.words.hasWord("hates", "dislikes"))
}

// isGone reports whether the note says that there is no place or time to give: "the car was sold".
func (r *reading) isGone() bool {
	return r.words.has(func(t token) bool { return t.is("gone") && t.past() }) || r.words.at(len(r.words)-1).in("off")
}

// kept returns the text from the first word that concerns the question to the last.
func (r *reading) kept() string { return r.Text[r.words.at(0).start:r.words.at(len(r.words)-1).end] }

// object returns the place of the first word after i that is no article.
func (r *reading) object(i int) int {
	for i++; i < len(r.words) && r.words[i].stop && isArticle(r.words[i]); i++ {
		continue
	}
	return i
}

func (r *reading) saysWhere() bool {
	asked := slices.IndexFunc(r.words, r.asks) // what is in its pocket does not say where a jacket is
	for i, t := range r.words {
		if 0 < i && i < asked && !r.words[asked].opens && !r.words[i:asked].hasWord("for", "with", "and") &&
			!strings.ContainsAny(r.Text[t.start:r.words[asked].start], ",.:") && !t.is("venue") {
			continue
		}
		object := r.words.at(r.object(i))
		placed := !object.stop && !object.timely() && !object.is("span") && !object.often() && !r.all.has(object.same) &&
			object.partOfDay() == anyPart
		switch {
		case t.in("in", "at", "on", "under", "behind", "near", "beside", "inside", "into", "above", "below", "opposite", "between", "underneath") && placed,
			t.in("to", "from", "by") && placed && !object.figure() && !object.is("kin") &&
				(object.named() || object.is("venue") || r.object(i) > i+1 || r.words.at(i-1).in("next", "moved")),
			t.in("with") && placed && r.words.at(i-1).in("is", "are", "now", "lives", "staying", "stays"),
			t.in("has") && i == 1 && r.words[0].capital && r.words.at(2).in("the", "my", "our", "your"),
			t.is("venue") && !r.all.has(t.same) && (t.named() || t.in("upstairs", "downstairs", "outside", "online", "room", "door")),
			t.in("address") && !r.words.at(i-1).in("email"):
			return true
		}
	}
	return false
}

func (r *reading) saysWho() bool {
	somebody := slices.ContainsFunc(r.needs, func(w need) bool { return !w.capital && !r.isPerson(w.token) || w.is("kin", "pet") })
	if !somebody && len(r.needs) > 0 { // "who is Dot?"
		next := slices.IndexFunc(r.words, r.asks) + 1
		return r.spare.hasClass("kin", "pet", "role") || r.words.at(next).in("from") ||
			r.words.at(next).in("is") && isArticle(r.words.at(next+1))
	}
	place := false // within "at the General Hospital"
	for i, t := range r.words {
		place = t.in("at", "in", "on", "near") || place && (t.capital || isArticle(t))
		switch {
		case place && r.want == aPerson, t.owns && !r.all.hasWord("whose"), r.all.has(t.same), t.timely(), (r.self || r.mine) && r.isAsker(t):
		case t.named(), t.capital && isSubjectAt(r.words, i) && !r.asks(t):
			return true
		case r.want == aName && t.in("called", "named", "name"),
			r.want == aPerson && t.is("kin", "role") && !r.asks(t) && !r.words.at(i-1).in("the"):
			return true
		case r.want == aPerson && t.is("kin", "role") && !r.asks(t) && isVerb(r.words.at(i+1)):
			return true
		}
	}
	return r.want == aPerson && r.speaks && (r.Speaker != "" || r.words.at(0).in("i")) &&
		slices.ContainsFunc(r.needs, func(w need) bool { return w.verb || isVerb(w.token) || r.days != nil })
}

// saysPrice reports whether the note has a sum: a number with a currency, or one that counts nothing else.
func (r *reading) saysPrice() bool {
	for i, t := range r.words {
		before, next := r.words.at(i-1), r.words.at(i+1)
		if !t.number() || t.timely() || r.all.has(t.same) {
			continue
		}
		if head := strings.TrimSpace(r.Text[:t.start]); next.is("currency") ||
			slices.ContainsFunc([]string{"£", "$", "€", "¥", "₹"}, func(sign string) bool { return strings.HasSuffix(head, sign) }) ||
			t.figure() && t.text[0] != '0' && len(t.hashes) == 1 && (next.stop || next.in("per", "now") || next.timely()) &&
				(before.in("is", "was", "are", "to", "costs", "cost", "paid", "pay", "charges", "now", "about", "me", "us") ||
					r.asks(before) && !before.capital) &&
				!r.words.hasWord("code", "pin", "number", "combination", "size") {
			return true
		}
	}
	return r.words.hasWord("free") && !r.all.hasWord("free")
}
