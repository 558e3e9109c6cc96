package secrets

import (
	"strings"

	"github.com/cortext/cortext/internal/strs"
)

// quoted reads a value that counts only as a string, unless it may be bare.
func (m *mention) quoted(at int, orBare bool) int {
	if _, _, ok := stringAt(m.text, at); ok || orBare {
		return m.value(at, spaced)
	}
	return 0
}

// stringAt returns the content of a quoted string on one line.
func stringAt(text string, at int) (start, end int, ok bool) {
	const longest = 8 << 10
	rest := text[at:min(at+longest, len(text))]
	for _, q := range [][2]string{{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {`b"`, `"`}, {`b'`, `'`}, {"“", "”"}, {"‘", "’"}, {"**", "**"}} {
		if !strings.HasPrefix(rest, q[0]) {
			continue
		}
		for i := len(q[0]); i < len(rest) && rest[i] != '\n'; i++ {
			if strings.HasPrefix(rest[i:], q[1]) {
				return at + len(q[0]), at + i, true
			} else if rest[i] == '\\' {
				i++
			}
		}
	}
	return 0, 0, false
}

// value adds the value at an offset if it is a secret, and then returns its end.
func (m *mention) value(at int, joined style) int {
	start, end, ok := stringAt(m.text, at)
	if ok {
		// In `print("password: " + p + "!")`, the quote closes a string.
		value := m.text[start:end]
		isPhrase := joined == tight && m.isVariable() && m.kind == password && !placeholder(value) && isLower(value[0]) && strings.Contains(value, " ")
		ok = isPhrase || strings.TrimLeft(value, " ,)") == value && m.kind.holdsQuoted(m.name, value) && (joined != told || !everyday(value) || !all(value, isLetter))
	} else {
		start = at
		end, ok = m.bare(at, joined)
	}
	if !ok {
		return 0
	}
	m.add(start, end)
	return end
}

// bare judges a value that has no quotes, and returns its end.
func (m *mention) bare(at int, joined style) (end int, ok bool) {
	rest := near(m.text[at:])
	value := rest[:run(rest, isBare)]
	if i := strings.Index(value, `\n`); i >= 0 {
		value = value[:i]
	}
	if i := nextParameter(value); i >= 0 {
		value = value[:i]
	}
	if n := run(value, isToken); len(value) == reach && n == reach {
		if !generated(value) {
			return 0, false
		}
		return at + len(strings.TrimRight(m.text[at:at+run(m.text[at:], isToken)], ".")), true
	}
	inShell := joined == tight && (m.isVariable() || m.name[0] == '-')
	if value = strings.TrimRight(value, ",;"); placeholder(value) || isCode(strings.TrimSuffix(value, ".")) && (!inShell || fetches(value)) {
		return 0, false
	}
	value, _, _ = strings.Cut(value, "**") // the end of bold type
	value = strings.TrimRight(value, ".,;:)]}\\")
	end, rest = at+len(value), rest[len(value):]
	switch {
	case placeholder(value):
		return 0, false
	case m.kind == doubtful || generated(value):
		return end, generated(strings.ReplaceAll(value, ",", ""))
	case inShell: // the shell has no bare variables
		return end, !among(strs.LowerASCII(value), types) && !among(strs.LowerASCII(value), functionWords) && (m.kind == password || len(value) >= 6)
	case strings.Contains(value, "_") && all(value, isWord) && kindOf(value) != harmless: // oauth2_secret
		return 0, false
	case all(value, isDigit):
		return end, len(value) >= 4
	case len(value) >= 8 && random(value):
		return end, true
	case joined == told:
		isMeasure := !isLetter(value[0]) && (m.kind != password || len(value) < 8 || strings.ContainsAny(value, "-/*")) // "is 12-character"
		return end, len(value) >= 6 && !isMeasure && mixed(strings.TrimRight(value, "!?"))
	case mixed(value):
		return end, m.kind == password || len(value) >= 6 && value[0] != '$' && !strings.HasPrefix(rest, ",")
	}
	// A plain word. In code it is a variable, and a comma or a bracket mostly follows.
	line, _, _ := strings.Cut(rest, "\n")
	line, _, _ = strings.Cut(line, " #")
	alone := strings.TrimRight(line, " \r.") == "" || joined == tight && !oneOf(line[0], ",)")
	isVariable := strings.ContainsAny(value, "_([") || some(value[1:], isUpper) || kindOf(value) != harmless || strings.HasSuffix(m.before, ".") && joined == spaced && !strings.Contains(m.before, "spring.")
	return end, (m.kind == password || m.isVariable()) && alone && !isVariable && !common(value)
}

// nextParameter returns where the next of "a=1&b=2" or "a=1;b=2" begins, or -1.
func nextParameter(value string) int {
	for i := range len(value) {
		if oneOf(value[i], "&;,") {
			if n := i + 1 + run(value[i+1:], isName); n > i+1 && n < len(value) && value[n] == '=' {
				return i
			}
		}
	}
	return -1
}

// mixed reports whether a word has a digit or a symbol, as passwords do.
func mixed(word string) bool {
	return some(word, isLetter) && (some(word, isDigit) || strings.ContainsAny(word, "!@#$%^&*+?"))
}

// fetches reports whether what looks like code also looks like getting a secret from elsewhere.
func fetches(code string) bool {
	code = strings.TrimRight(code, ".")
	return code == "" || oneOf(code[0], "[{<|>=") || oneOf(code[len(code)-1], "([") || strings.Contains(code, "()") || kindOf(strings.Trim(code, "()[]")) != harmless
}

// isCode reports whether a bare value is an expression or a type: a call, an index, a field.
func isCode(value string) bool {
	if oneOf(value[0], "([{<|>=") {
		return true
	}
	if strings.HasPrefix(value, "0x") && len(value) < len("0x00000000") {
		return true
	}
	value = strings.TrimLeft(value, "&*!@:$")
	n := run(value, isWord)
	if among(strs.LowerASCII(value[:run(value, isLetter)]), " int uint float ") && all(value, isAlnum) || among(strs.LowerASCII(value[:n]), types) {
		return true
	}
	rest := strings.TrimPrefix(value[n:], "?")
	if n == 0 || len(rest) == 0 || random(value[:n]) || strings.ContainsAny(rest, "@#%^") {
		return false
	}
	switch last := value[len(value)-1]; {
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "->"):
		return true
	case oneOf(rest[0], "([{<"): // a password may have a bracket, but seldom ends as a call does
		return !isAlnum(last) || strings.Contains(rest, ")")
	default:
		isField := len(rest) > 1 && rest[0] == '.' && (isLetter(rest[1]) || rest[1] == '_' || rest[1] == '(')
		return isField && !generated(value) && (!isDigit(last) || kindOf(value) != harmless)
	}
}
