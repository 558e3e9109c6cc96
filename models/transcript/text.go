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

// spoken returns the words of a phrase without remarks and marks of a new speaker, or "" if there are none.
func spoken(text string) string {
	var words strings.Builder
	for text = strings.ToValidUTF8(text, ""); text != ""; {
		open := strings.IndexAny(text, openers)
		if open < 0 {
			words.WriteString(text)
			break
		}
		words.WriteString(text[:open])
		text = strings.TrimLeft(text[open:], openers)
		if end := strings.IndexAny(text, closers); end >= 0 {
			text = strings.TrimLeft(text[end:], closers)
		} else {
			text = ""
		}
	}
	fields := strings.FieldsFunc(words.String(), func(r rune) bool {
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
