package prose

import (
	"iter"
	"strings"
	"unicode"
)

// Compact shortens English prose by leaving out articles and words of mere
// emphasis. It only ever drops such a word, in lower case and between two plain
// words, with the space after it. Code, quotations, paths, URLs, numbers, dates,
// identifiers and negations stay byte for byte, as does the word after a negation.
func Compact(text string) string {
	var b strings.Builder
	for part, code := range Parts(text) {
		for line := range strings.Lines(part) {
			if code || looksLikeCode(line) {
				b.WriteString(line)
			} else {
				compactLine(&b, line)
			}
		}
	}
	return b.String()
}

func compactLine(b *strings.Builder, line string) {
	fields := strings.SplitAfter(line, " ")
	quoted := false
	for i, field := range fields {
		if quoted || i == 0 || i+1 == len(fields) || !isSpare(fields[i-1], field, fields[i+1]) {
			b.WriteString(field)
		}
		quoted = quoted != ((strings.Count(field, `"`)+strings.Count(field, "“")+strings.Count(field, "”"))%2 == 1)
	}
}

func isSpare(before, word, after string) bool {
	switch word {
	case "the ", "a ", "an ", "really ", "very ", "totally ", "definitely ", "absolutely ", "basically ", "truly ":
	default:
		return false
	}
	before, after = strings.TrimRight(before, ", "), strings.TrimRight(after, ".,!? \n")
	if !isPlainWord(before) || !isPlainWord(after) || Negates(before) || Negates(after) {
		return false
	}
	// "A few" is not "few", "twice a day" is a quantity, and "the next day" a date.
	const measured = number | timing | timeUnit | quantifier
	return after != "little" && after != "lot" && cueOf(after)&measured == 0 && cueOf(strings.ToLower(before))&number == 0 &&
		(word != "a " || !isFunctional(after)) // "plan a is off"
}

func isPlainWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !isASCIILetter(r) && r != '\'' })
}

func isFunctional(word string) bool {
	return isCommon(word) || isAuxiliary(word) || word == "or" || word == "in" || word == "on" || word == "as" || word == "by"
}

// looksLikeCode reports whether a line outside any fence is indented, or has the marks of a program or a command.
func looksLikeCode(line string) bool {
	return strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "$ ") ||
		strings.ContainsAny(line, "={}|<>\\") || strings.Contains(line, " '") || strings.Contains(line, " --")
}

// Negates reports whether a text holds an English word of negation.
func Negates(text string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '’' }) {
		switch word {
		case "no", "not", "never", "none", "nor", "neither", "nothing", "nobody", "nope", "without", "cannot", "hardly",
			"dont", "doesnt", "didnt", "isnt", "cant", "wont":
			return true
		}
		if strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t") {
			return true
		}
	}
	return false
}

// Parts cuts text where code starts and ends, and says of each part whether it
// is code. Code runs from some backticks to as many again, or else to the end.
func Parts(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := text; rest != ""; {
			end, code := strings.IndexByte(rest, '`'), rest[0] == '`'
			if code {
				body := strings.TrimLeft(rest, "`")
				fence := rest[:len(rest)-len(body)]
				if end = strings.Index(body, fence); end >= 0 {
					end += 2 * len(fence)
				}
			}
			if end < 0 {
				end = len(rest)
			}
			if !yield(rest[:end], code) {
				return
			}
			rest = rest[end:]
		}
	}
}
