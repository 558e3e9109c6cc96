package inquiry

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/words"
)

// A token is a word of a question or of a note.
type token struct {
	text       string // in lower case
	start, end int
	// hashes are its own, then those of the phrases and identifiers that it is part of.
	hashes  []uint64
	stop    bool // a function word
	capital bool
	opens   bool // its sentence
	owns    bool // "'s" follows
	dated   bool // part of a date
	noun    bool // "the ring", which is no call
	coded   bool // part of an identifier with an underscore
	clock   bool // part of a time of day
}

// tokens are the words of a text, in order.
type tokens []token

var clockTime = pattern(`(?i)\b(\d\d?([:.]\d\d)? ?(am\b|pm\b|[ap]\.m|o.?clock)|\d\d?:\d\d|noon\b|midday|midnight|(half|quarter) (past|to) \w+)` +
	`|\b(?:at|until|till) (\d\d?(\.\d\d)?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)` +
	`(?:$|[,.;)!?]($|\s)|\n| (on|in|at|with|for|to|and|every|to\w+|sharp|now|instead|this|next)\b)`)

// pattern compiles a regular expression when it is first needed.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func tokenize(text string, mentions []dates.Mention) (all tokens) {
	if text == "" {
		return nil
	}
	terms, clocks := words.Append(nil, text), clockTime().FindAllStringIndex(text, -1)
	var wholes []words.Term
	for i, term := range terms {
		start, end := int(term.Start), int(term.End)
		if next := terms[min(i+1, len(terms)-1)]; i+1 < len(terms) && next.Start < term.End && next.End <= term.End && next.Start >= term.Start {
			wholes = append(wholes, term)
			continue
		}
		first, _ := utf8.DecodeRuneInString(text[start:])
		t := token{
			text: strings.ToLower(text[start:end]), start: start, end: end, hashes: []uint64{term.Hash},
			stop: term.Kind == words.Stop, capital: unicode.IsUpper(first) && term.Kind != words.Stop,
			opens: opensSentence(text[:start]) && !all.at(len(all)-1).is("title"),
			owns:  strings.HasPrefix(text[end:], "'s") || strings.HasPrefix(text[end:], "’s"),
			dated: slices.ContainsFunc(mentions, func(m dates.Mention) bool { return m.Start <= start && start < m.End }),
			clock: slices.ContainsFunc(clocks, func(c []int) bool { return c[0] <= start && start < c[1] }),
		}
		if t.stop && (t.text == "'t" || t.text == "’t") {
			t.text = "not"
		}
		if before := all.at(len(all) - 1); t.in("will", "can") && isArticle(before) && !t.opens {
			t.stop = false // "Dad's will", "the can"
		}
		wholes = slices.DeleteFunc(wholes, func(w words.Term) bool { return w.End <= term.Start })
		for _, w := range wholes {
			t.hashes, t.coded = append(t.hashes, w.Hash), t.coded || strings.Contains(text[w.Start:w.End], "_")
		}
		all = append(all, t)
	}
	all.joinPhrases()
	return all
}

// opensSentence reports whether what follows some text starts a sentence.
func opensSentence(head string) bool {
	before := strings.TrimRight(head, ` "“(*-`)
	return before == "" || strings.HasSuffix(before, "\n") || before != head && strings.ContainsAny(before[len(before)-1:], ".!?:")
}

func (all tokens) joinPhrases() {
	for i := range all {
		hash := all[i].hashes[0]
		for j := i + 1; j < min(i+longestPhrase, len(all)); j++ {
			hash = extend(hash, all[j].hashes[0])
			for k := i; k <= j && english().classes[hash] != nil; k++ {
				if all[k].hashes = append(all[k].hashes, hash); slices.Contains(english().classes[hash], "compound") {
					all[k].hashes = []uint64{hash}
				}
			}
		}
	}
}

// at returns the token at i, or an empty one beyond the ends.
func (all tokens) at(i int) token {
	if i < 0 || i >= len(all) {
		return token{stop: true}
	}
	return all[i]
}

func (all tokens) has(f func(token) bool) bool { return slices.ContainsFunc(all, f) }

func (all tokens) hasClass(classes ...string) bool {
	return all.has(func(t token) bool { return t.is(classes...) })
}

func (all tokens) hasWord(texts ...string) bool {
	return all.has(func(t token) bool { return t.in(texts...) })
}

func (t token) in(texts ...string) bool { return slices.Contains(texts, t.text) }

// is reports whether the thesaurus puts the word, or a phrase with it, in one of some classes.
func (t token) is(classes ...string) bool {
	return slices.ContainsFunc(t.hashes, func(h uint64) bool {
		return slices.ContainsFunc(english().classes[h], func(c string) bool { return slices.Contains(classes, c) })
	})
}

func (t token) listed() bool { return len(t.hashes) > 0 && english().classes[t.hashes[0]] != nil }

func (t token) same(other token) bool {
	return slices.ContainsFunc(t.hashes, func(h uint64) bool {
		return slices.Contains(other.hashes, h) && (h == t.hashes[0] || english().classes[h] == nil)
	})
}

// metBy reports whether a note's word says what a question's does, in the same words or in others.
func (t token) metBy(other token) bool {
	if t.is("role") && t.same(other) && len(t.hashes) == 1 {
		return strings.HasPrefix(other.text, strings.TrimSuffix(t.text, "s")) // a manager is not "manage"
	}
	if t.noun {
		return t.same(other)
	}
	if t.coded {
		return slices.Contains(other.hashes, t.hashes[min(1, len(t.hashes)-1)])
	}
	return t.same(other) || slices.ContainsFunc(t.hashes, func(h uint64) bool {
		return slices.ContainsFunc(english().answers[h], func(a uint64) bool { return slices.Contains(other.hashes, a) })
	})
}

func (t token) figure() bool { return t.text != "" && '0' <= t.text[0] && t.text[0] <= '9' }

func (t token) number() bool {
	return t.figure() || words.Cardinal(t.text) > 0 || t.in("half", "dozen", "hundred", "thousand", "once", "twice", "couple")
}

// timely reports whether the word says when.
func (t token) timely() bool {
	_, weekday := t.weekday()
	return t.dated || t.clock || weekday || t.in("morning", "mornings", "afternoon", "afternoons", "evening", "evenings", "night", "nights",
		"bedtime", "weekdays", "weekends", "daily", "nightly", "weekly", "monthly")
}

// often reports whether the word says that something recurs.
func (t token) often() bool {
	return t.is("often") || t.in("hourly", "daily", "nightly", "weekly", "fortnightly", "monthly", "quarterly", "yearly", "annually")
}

// past reports whether the word may be a past tense or participle.
func (t token) past() bool {
	return words.IsPast(t.text) || t.in("put", "cut", "set", "shut", "read", "hit", "quit", "didn", "wasn")
}

func (t token) plural() bool {
	return strings.HasSuffix(t.text, "s") && !t.capital && !slices.ContainsFunc([]string{"ss", "us", "is", "os"}, func(end string) bool {
		return strings.HasSuffix(t.text, end)
	})
}

// named reports whether the word is written as a name is, wherever it stands.
func (t token) named() bool { return t.capital && !t.opens && !t.timely() }
