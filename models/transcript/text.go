package transcript

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Subtitles, which Whisper learnt from, put remarks such as "[Music]" between these marks. The model is left free to
// write them: when it is forbidden to, it writes words instead.
const (
	openers = "[(（【*♪♫"
	closers = "])）】*♪♫"
)

// withoutRemarks keeps what has no letters between its marks, such as the start of a telephone number.
func withoutRemarks(text string) string {
	var kept strings.Builder
	for {
		start := strings.IndexAny(text, openers)
		if start < 0 {
			return kept.String() + text
		}
		inside, rest := strings.TrimLeft(text[start:], openers), ""
		if end := strings.IndexAny(inside, closers); end >= 0 {
			inside, rest = inside[:end], strings.TrimLeft(inside[end:], closers)
		}
		if strings.ContainsFunc(inside, unicode.IsDigit) && !strings.ContainsFunc(inside, unicode.IsLetter) {
			start = len(text) - len(rest)
		}
		kept.WriteString(text[:start])
		text = rest
	}
}

// spoken returns the words of a phrase without remarks and marks of a new speaker, or "" if there are none.
func spoken(text string) string {
	fields := strings.FieldsFunc(withoutRemarks(strings.ToValidUTF8(text, "")), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '>' || r == utf8.RuneError
	})
	text = strings.TrimPrefix(strings.Join(fields, " "), "- ")
	if !slices.ContainsFunc(strings.FieldsFunc(text, isNotWordPart), isWord) {
		return ""
	}
	return text
}

func isNotWordPart(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// isWord reports whether a run of letters is more than the spelling of a cry, a laugh or an animal's call.
func isWord(letters string) bool {
	switch short := string(slices.Compact([]rune(strings.ToLower(letters)))); short {
	case "a", "ah", "agh", "argh", "aw", "eh", "oh", "ow", "uh", "ugh", "um", "m", "hm", "huh", "wo", "who", "wof", "meow", "mo", "ba", "gr", "sh":
		return short == "who" && len(letters) == len(short)
	default:
		return strings.ReplaceAll(short, "ha", "") != ""
	}
}

// isChant reports whether a text is one word, three times or more.
func isChant(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), isNotWordPart)
	return len(words) >= 3 && len(slices.Compact(words)) == 1
}

// A phrase continues a sentence that is left open, unless it starts so much later or the two would last so long.
const (
	longestPause    = 1500 * time.Millisecond
	longestSentence = 20 * time.Second
)

// extend adds a phrase to the segments, either as a new one or as the rest of the last.
func extend(segments []Segment, next Segment) []Segment {
	if len(segments) == 0 {
		return append(segments, next)
	}
	last := &segments[len(segments)-1]
	next.From = max(next.From, last.To)
	next.To = max(next.To, next.From)
	final, _ := utf8.DecodeLastRuneInString(strings.TrimRight(last.Text, `"'”’»」`))
	if unicode.Is(unicode.Sentence_Terminal, final) || next.From-last.To > longestPause || next.To-last.From > longestSentence {
		return append(segments, next)
	}
	if !unicode.In(final, unicode.Han, unicode.Hiragana, unicode.Katakana) { // these are written without spaces
		last.Text += " "
	}
	last.To, last.Text = next.To, last.Text+next.Text
	return segments
}
