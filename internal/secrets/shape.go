package secrets

import (
	"strings"

	"github.com/cortext/cortext/internal/strs"
)

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' }
func isName(c byte) bool   { return isWord(c) || c == '-' }
func isDotted(c byte) bool { return isName(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isToken(c byte) bool  { return isDotted(c) || isBase64(c) || c == '~' || c == '%' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// isBare reports whether c can be part of a value that has no quotes.
func isBare(c byte) bool { return c > ' ' && !isQuote(c) }

// run returns the length of the longest prefix whose bytes are all in a class.
func run(s string, in func(byte) bool) (n int) {
	for n < len(s) && in(s[n]) {
		n++
	}
	return n
}

func all(s string, in func(byte) bool) bool { return run(s, in) == len(s) }

func some(s string, in func(byte) bool) bool {
	return !all(s, func(c byte) bool { return !in(c) })
}

// among reports whether word is in a list that has a space on both sides of each word.
func among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// random reports whether s looks generated. Words and identifiers change
// between digits, capitals and small letters far less often.
func random(s string) bool {
	s = near(s)
	changes := 0
	for i := 1; i < len(s); i++ {
		switch a, b := s[i-1], s[i]; {
		case !isAlnum(a) || !isAlnum(b):
		case isDigit(a) != isDigit(b), isLower(a) && isUpper(b), isUpper(a) && isLower(b) && i > 1 && isUpper(s[i-2]):
			changes++
		}
	}
	if camelCase(s) {
		return false
	}
	if some(s, isDigit) {
		return changes >= 3 && changes*8 >= len(s)
	}
	return changes >= 4 && changes*4 >= len(s)
}

// camelCase reports whether half of s is the small letters of words, between capitals.
func camelCase(s string) bool {
	const shortestWord = 4
	inWords := 0
	for i := 0; i < len(s); i++ {
		n := run(s[i:], isLower)
		if n >= shortestWord && strings.ContainsAny(s[i:i+n], "aeiou") {
			inWords += n
		}
		i += n
	}
	return some(s, isUpper) && 2*inWords >= len(s)
}

// generated reports whether s has the length, the letters and the look of a token.
func generated(s string) bool {
	const shortest = 16
	return len(s) >= shortest && all(near(s), isToken) && random(s)
}

// placeholder reports whether a value only stands for a secret: a variable, a
// template, a path, or something like "your_key_here".
func placeholder(value string) bool {
	v := strs.LowerASCII(near(value))
	if len(v) < 3 || strings.Trim(v, "x*.-_#?•…") == "" || strings.HasPrefix(value, Mark[:len(Mark)-1]) {
		return true
	}
	if v[0] == '$' && all(v[1:], isWord) && (!some(v, isDigit) || !some(value, isLower)) {
		return true
	}
	if among(string([]byte{v[0], v[len(v)-1]}), " <> {} [] %% ") {
		return true
	}
	for _, prefix := range []string{"${", "$(", "{{", "#{", "<%", "%(", "%s", "%v", "%q", "$env:", "./", "../", "~/", "your_", "your-", "<your", "op://", "arn:"} {
		if strings.HasPrefix(v, prefix) {
			return true
		}
	}
	if strings.HasPrefix(v, "your") && !some(v, isDigit) {
		return true
	}
	isPath := v[0] == '/' && strings.Count(v, "/") > 1 && !random(value)
	return isPath || strings.HasSuffix(v, "...") || strings.HasSuffix(v, "xxxx") || strings.HasSuffix(v, "_here") || strings.HasSuffix(v, "-here")
}
