// Package strs has the few operations on strings that package strings lacks.
package strs

import "strings"

// OneLine returns the words of a text with one space between each two.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Prefix returns at most n bytes of a text, in whole characters.
func Prefix(text string, n int) string { return strings.ToValidUTF8(text[:min(n, len(text))], "") }

// LowerASCII leaves every byte at its offset, which [strings.ToLower] does not.
func LowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
