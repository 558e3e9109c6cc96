package secrets

import "strings"

// named finds the values of names such as DB_PASSWORD, apiKey and --token, in
// assignments, YAML, JSON, XML, headers, flags, queries and sentences.
func (s *scan) named() {
	const longestName = 64
	inName := func(c byte) bool { return isName(c) || c >= 0x80 }
	for _, stem := range stems {
		s.each(stem, func(at int) int {
			start, end := at, at+run(s.text[at:], isName)
			for start > 0 && at-start < longestName && isName(s.text[start-1]) {
				start--
			}
			if stem == "contrase" {
				end = at + run(s.text[at:], inName)
			}
			if start > 0 && start < at && s.text[start-1] == '\\' { // the n of \n
				start++
			}
			if end-start > longestName {
				return end
			}
			m := mention{scan: s, name: s.text[start:end], before: s.lower[max(start-longestName, 0):start]}
			if m.kind = kindOf(m.name); m.kind == doubtful && strings.HasSuffix(m.before, "api ") {
				m.kind = secret
			}
			if m.kind == harmless {
				return end
			}
			return max(end, m.follow(end))
		})
	}
}

// A mention is a name that may be followed by its secret.
type mention struct {
	*scan
	name   string
	kind   kind
	before string // the text just before it, in lower case
}

// A style is how a value is joined to its name.
type style int

const (
	tight  style = iota // name=value, or --name value
	spaced              // name = value, or name: value
	told                // the name is value
)

// follow looks for the value after a name that ends at an offset, and returns where that ends.
func (m *mention) follow(at int) int {
	rest := near(m.lower[at:])
	// What closes a name: "password", \"password\", ["password"], **Password**.
	closing := run(rest, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	gap := closing + run(rest[closing:], isBlank)
	after := func(n int) int { return at + n + run(rest[n:], isBlank) }
	starts := func(prefix string) bool { return strings.HasPrefix(rest[gap:], prefix) }

	if n := valueField(rest[gap:]); n > 0 {
		return m.value(after(gap+n), spaced)
	}
	switch {
	case starts("::") || starts("://"):
	case starts(":=") || starts("=>") || starts("==") || starts("?=") || starts(":**"):
		return m.quoted(after(gap+2+run(rest[gap+2:], func(c byte) bool { return c == '=' || c == '*' })), starts(":**"))
	case starts("=") && gap == 0 && after(1) == at+1:
		return m.value(at+1, tight)
	case starts("=") && gap == 0: // an empty value, and then something else
	case starts("=") || starts(":"):
		if n := typeAnnotation(rest[gap:]); n > 0 {
			return m.quoted(after(gap+n), false)
		}
		return m.value(after(gap+1), spaced)
	case starts(">") && strings.HasSuffix(m.before, "<"):
		if value, _, closed := strings.Cut(near(m.text[at+gap+1:]), "</"); closed && !strings.ContainsAny(value, "<\n") && m.kind.holdsQuoted(m.name, value) {
			m.add(at+gap+1, at+gap+1+len(value))
		}
	case starts(",") && closing > 0 && strings.HasSuffix(strings.TrimRight(m.before, `"'`), "(") && !some(m.name, isLower): // setenv("NAME", "value")
		return m.quoted(after(gap+1), false)
	case starts("(") && m.kind == password && among(wordsOf(m.name)[0], " set with "):
		return m.quoted(after(gap+1), false)
	case strings.HasPrefix(rest, "'s "):
		return m.sentence(at+len("'s "), rest[len("'s "):])
	case gap == closing:
	case strings.HasPrefix(m.name, "-") && !starts("-") && closing == 0:
		return m.value(at+gap, tight)
	default:
		return m.sentence(at+gap, rest[gap:])
	}
	return 0
}

// valueField returns the length of `value:` at the start of what follows `name: DB_PASSWORD`.
func valueField(rest string) int {
	field, ok := strings.CutPrefix(strings.TrimLeft(rest, ", \t\r\n\""), "value")
	if field = strings.TrimPrefix(field, `"`); !ok || field == "" || field[0] != ':' && field[0] != '=' {
		return 0
	}
	return len(rest) - len(field) + 1
}

// typeAnnotation returns the length of a prefix such as ": str =".
func typeAnnotation(rest string) int {
	if name, _, ok := strings.Cut(rest[1:], " ="); ok && among(strings.Trim(name, " &"), types) {
		return 1 + len(name) + len(" =")
	}
	return 0
}

// sentence reads "password for the router is X", "password to X" and "password X".
func (m *mention) sentence(at int, rest string) int {
	const mostWords = 7
	if m.kind == secret && some(m.name, isLower) && !strings.Contains(lowerASCII(m.name), "key") && !among(lowerASCII(m.name), " pin pw pwd ") {
		m.kind = doubtful // "the secret is out", "the second pass is 2x faster"
	}
	end := m.value(at, told)
	line, _, _ := strings.Cut(rest, "\n")
	words := strings.SplitN(line, " ", mostWords+1)
	for i, offset := 0, 0; end == 0 && i < len(words)-1; i++ {
		word := words[i]
		offset += len(word) + 1
		switch {
		case i == 0 && among(word, " - – | "):
			return m.value(at+offset, told)
		case among(word, " is was is: to now ist es est é ") || i > 0 && strings.HasSuffix(word, ":"):
			if end = m.value(at+offset, told); end == 0 && word != "to" {
				end = m.plainWord(at + offset)
			}
		case i == 0 && !among(word, " for of on at has should will changed "), strings.ContainsAny(word, ",;!?"), strings.HasSuffix(word, "."):
			return 0
		}
	}
	return end
}

// plainWord reads the end of "my password is swordfish."
func (m *mention) plainWord(at int) int {
	rest := near(m.text[at:])
	n := run(rest, isLetter)
	last := n == len(rest) || strings.Contains(".,;!\r\n", rest[n:n+1]) || among(strings.SplitN(rest[n:]+" ", " ", 3)[1], " and but so if ")
	if m.kind != password || !last || everyday(rest[:n]) {
		return 0
	}
	m.add(at, at+n)
	return at + n
}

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
		ok = strings.TrimLeft(value, " ,)") == value && m.kind.holdsQuoted(m.name, value) && (joined != told || !everyday(value) || !all(value, isLetter))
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
	if value = strings.TrimRight(value, ",;"); placeholder(value) || isCode(strings.TrimSuffix(value, ".")) {
		return 0, false
	}
	value, _, _ = strings.Cut(value, "**") // the end of bold type
	value = strings.TrimRight(value, ".,;:)]}\\")
	end, rest = at+len(value), rest[len(value):]
	switch {
	case placeholder(value):
		return 0, false
	case m.kind == doubtful || generated(value):
		return end, generated(value)
	case joined == tight && (!some(m.name, isLower) || m.name[0] == '-'): // the shell has no bare variables
		return end, !among(lowerASCII(value), types) && !among(lowerASCII(value), functionWords) && (m.kind == password || len(value) >= 6)
	case strings.Contains(value, "_") && all(value, isWord) && kindOf(value) != harmless: // oauth2_secret
		return 0, false
	case all(value, isDigit):
		return end, len(value) >= 4
	case len(value) >= 8 && random(value):
		return end, true
	case joined == told:
		return end, len(value) >= 6 && isLetter(value[0]) && mixed(strings.TrimRight(value, "!?"))
	case mixed(value):
		return end, m.kind == password || len(value) >= 6 && value[0] != '$' && !strings.HasPrefix(rest, ",")
	}
	// A plain word. In code it is a variable, and a comma or a bracket mostly follows.
	line, _, _ := strings.Cut(rest, "\n")
	line, _, _ = strings.Cut(line, " #")
	alone := strings.TrimRight(line, " \r.") == "" || joined == tight && !strings.ContainsAny(line[:1], ",)")
	isVariable := strings.ContainsAny(value, "_([") || some(value[1:], isUpper) || kindOf(value) != harmless || strings.HasSuffix(m.before, ".") && joined == spaced && !strings.Contains(m.before, "spring.")
	return end, (m.kind == password || !some(m.name, isLower)) && alone && !isVariable && !common(value)
}

// nextParameter returns where the next of "a=1&b=2" or "a=1;b=2" begins, or -1.
func nextParameter(value string) int {
	for i := range len(value) {
		if strings.Contains("&;,", value[i:i+1]) {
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

// isCode reports whether a bare value is an expression or a type: a call, an index, a field.
func isCode(value string) bool {
	if strings.Contains("([{<|>=", value[:1]) {
		return true
	}
	if strings.HasPrefix(value, "0x") && len(value) < len("0x00000000") {
		return true
	}
	value = strings.TrimLeft(value, "&*!@:$")
	n := run(value, isWord)
	if among(lowerASCII(value[:run(value, isLetter)]), " int uint float ") && all(value, isAlnum) || among(lowerASCII(value[:n]), types) {
		return true
	}
	rest := strings.TrimPrefix(value[n:], "?")
	if n == 0 || len(rest) == 0 || random(value[:n]) || strings.ContainsAny(rest, "@#%^") {
		return false
	}
	switch last := value[len(value)-1]; {
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "->"):
		return true
	case strings.Contains("([{<", rest[:1]): // a password may have a bracket, but seldom ends as a call does
		return !isAlnum(last) || strings.Contains(rest, ")")
	default:
		isField := len(rest) > 1 && rest[0] == '.' && (isLetter(rest[1]) || rest[1] == '_' || rest[1] == '(')
		return isField && !generated(value) && (!isDigit(last) || kindOf(value) != harmless)
	}
}
