package operations

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/prose"
)

// statementBytes is the length, about 35 words, up to which clauses and sentences are judged together.
// More would bury the one fact that matters, and cost time.
const statementBytes = 200

// statements returns what a sentence asserts, without whatever only asks or wonders. A long one is cut between clauses
// into pieces of at most statementBytes.
func statements(sentence string) []string {
	pieces := []string{""}
	for _, clause := range asserted(sentence) {
		if len(pieces[len(pieces)-1])+len(clause) > statementBytes {
			pieces = append(pieces, "")
		}
		pieces[len(pieces)-1] += clause
	}
	for i, piece := range pieces {
		pieces[i] = trimClause(piece)
	}
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
}

func trimClause(s string) string { return strings.Trim(s, " \t\r\n,;-–—") }

// asserted returns the clauses of a sentence that state something. Those before the asking starts do: "I fly on
// Monday, what should I pack?" So does what the asking takes for granted: "What should I pack, now that I fly on Monday?"
func asserted(sentence string) []string {
	question := prose.IsQuestion(sentence)
	var kept []string
	asking, asked := false, false
	for _, clause := range clauses(sentence) {
		lower := lowerASCII(clause)
		switch {
		case wonders(lower), question && (opensWith(lower, "if ") || prose.IsQuestion(strings.TrimRight(clause, " ,;:.!?"))):
			asking, asked = true, true
		case opensWith(lower, "i ", "i'", "and i ", "and i'", "but i ", "but i'"):
			asking = false
		}
		if asking {
			start := presupposition(lower)
			if start < 0 {
				continue
			}
			asking, clause = false, clause[start:]
		}
		kept = append(kept, strings.TrimRight(clause, "?"))
	}
	if question && !asked {
		return nil // "The vet is on Monday, right?"
	}
	return kept
}

// clauses cuts a sentence after its commas, semicolons and dashes, and between words wherever that leaves more than
// statementBytes. Joined, they are the sentence.
func clauses(sentence string) []string {
	var all []string
	start, space := 0, 0
	for i, r := range sentence {
		end := start
		switch {
		case i-start > statementBytes-utf8.UTFMax && space > start:
			end = space
		case i-start > statementBytes-utf8.UTFMax:
			end = i
		case r == '—', r == ' ' && i > 1 && (strings.IndexByte(",;", sentence[i-1]) >= 0 || sentence[i-2:i] == " -"):
			end = i
		}
		if end > start {
			all, start = append(all, sentence[start:end]), end
		}
		if r == ' ' {
			space = i
		}
	}
	return append(all, sentence[start:])
}

// lowerASCII leaves every byte at its offset, which [strings.ToLower] does not.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// wonders reports whether a clause asks, with or without a question mark.
func wonders(clause string) bool {
	return endOfFirst(clause, "i wonder", "m wondering", "was wondering", "been wondering", "wondering if", "wondering whether",
		"not sure if", "not sure whether", "trying to understand", "trying to decide", "trying to figure out",
		"can you ", "could you ") >= 0
}

func opensWith(clause string, openings ...string) bool {
	clause = trimClause(clause)
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(clause, opening) })
}

// presupposition returns the offset of the space before what an asking clause takes for granted, or less than 0.
func presupposition(clause string) int {
	return endOfFirst(clause, " since ", " because ", " now that ", " given ", " considering ", " remind me that ",
		" remember that ", " note that ", " know that ", " mind that ", " which is ", " which was ", " which has ",
		" which i ", " where i ", " how it was ", " how my ", " why my ") - 1
}

// endOfFirst returns the offset just after the phrase that comes first in text, or -1.
func endOfFirst(text string, phrases ...string) int {
	start, end := len(text), -1
	for _, phrase := range phrases {
		if i := strings.Index(text, phrase); i >= 0 && i < start {
			start, end = i, i+len(phrase)
		}
	}
	return end
}
