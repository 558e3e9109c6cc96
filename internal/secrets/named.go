package secrets

import (
	"strings"

	"github.com/cortext/cortext/internal/strs"
)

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
	case starts("=") && gap == 0: // an empty value and then a command, or a stray space
		return m.value(after(1), told)
	case starts("||") || starts("??"):
		return m.quoted(after(gap+2), false)
	case starts("-> ") || starts("→") || starts("："): // three bytes each
		return m.value(after(gap+3), told)
	case starts(":") && lineBreak(rest[gap+1:]) > 0:
		return m.below(at + gap + 1 + lineBreak(rest[gap+1:]))
	case starts("=") || starts(":"):
		if n := typeAnnotation(rest[gap:]); n > 0 {
			return m.quoted(after(gap+n), false)
		}
		return m.value(after(gap+1), spaced)
	case starts(">") && strings.HasSuffix(m.before, "<"):
		if value, _, closed := strings.Cut(near(m.text[at+gap+1:]), "</"); closed && !strings.ContainsAny(value, "<\n") && m.kind.holdsQuoted(m.name, value) {
			m.add(at+gap+1, at+gap+1+len(value))
		}
	case starts(",") && closing > 0 && m.isFirstArgument():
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

// isFirstArgument reports whether the name stands as in setenv("NAME", "value") or fill("#name", "value").
func (m *mention) isFirstArgument() bool {
	before, isSelector := strings.CutSuffix(m.before, "#")
	return strings.HasSuffix(strings.TrimRight(before, `"'`), "(") && (isSelector || m.isVariable())
}

// lineBreak returns the length of what leads from the end of a line to the next
// word, past a fence or YAML's mark for a block. It is 0 if the line goes on.
func lineBreak(rest string) int {
	n := run(rest, func(c byte) bool { return oneOf(c, " \t\r\n|>-") })
	if !strings.Contains(rest[:n], "\n") {
		return 0
	}
	if fence, _, ok := strings.Cut(rest[n:], "\n"); ok && strings.HasPrefix(fence, "```") {
		n += len(fence) + 1
	}
	return n
}

// below reads a value that begins a line, and is not the name of another.
func (m *mention) below(at int) int {
	rest := near(m.text[at:])
	n := run(rest, func(c byte) bool { return c > ' ' })
	if strings.ContainsAny(strings.TrimRight(rest[:n], "="), ":=") || strings.HasPrefix(rest[n:], " =") {
		return 0
	}
	return m.value(at, told)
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
	const mostWords = 10
	if m.kind == secret && !m.isVariable() && !strings.Contains(strs.LowerASCII(m.name), "key") && !among(strs.LowerASCII(m.name), " pin pw pwd ") {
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
			if end = m.value(at+offset, told); end == 0 && (word != "to" || m.isVariable() && strings.HasSuffix(m.before, "set ")) {
				end = m.plainWord(at + offset)
			}
		case i == 0 && !among(word, " for of on at has should will changed i we you "), strings.ContainsAny(word, ",;!?"), strings.HasSuffix(word, "."):
			return 0
		}
	}
	return end
}

// isVariable reports whether the name is written as in the environment.
func (m *mention) isVariable() bool { return !some(m.name, isLower) }

// plainWord reads the end of "my password is swordfish."
func (m *mention) plainWord(at int) int {
	rest := near(m.text[at:])
	n := run(rest, isLetter)
	last := n == len(rest) || oneOf(rest[n], ".,;!\r\n") || among(strings.SplitN(rest[n:]+" ", " ", 3)[1], " and but so if ")
	if m.kind != password || !last || everyday(rest[:n]) {
		return 0
	}
	m.add(at, at+n)
	return at + n
}
