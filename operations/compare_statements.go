package operations

import (
	"slices"
	"strings"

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
	all, question := clauses(sentence), prose.IsQuestion(sentence)
	var kept []string
	asking, asked := false, false
	for _, clause := range all {
		lower := strings.Map(lowerASCII, clause)
		if wonders(lower) || question && (prose.IsQuestion(strings.TrimRight(clause, " ,;:.!?")) || supposes(lower)) {
			asking, asked = true, true
		}
		if asking {
			if start := presupposition(lower); start >= 0 && len(lower) == len(clause) {
				asking, clause = false, strings.TrimRight(clause[start:], "?")
			}
		}
		if !asking {
			kept = append(kept, clause)
		}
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
		case i-start > statementBytes-len("😀") && space > start:
			end = space
		case i-start > statementBytes-len("😀"):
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

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func wonders(clause string) bool {
	return firstOf(clause, "i wonder", "'m wondering", "’m wondering", "am wondering", "was wondering", "been wondering",
		"wondering if", "wondering whether", "not sure if", "not sure whether") >= 0
}

func supposes(clause string) bool { return strings.HasPrefix(trimClause(clause), "if ") }

// presupposition returns the offset in a clause of what it takes for granted, or -1.
func presupposition(clause string) int {
	return firstOf(clause, " since ", " because ", " now that ", " given ", " considering ", " remind me that ",
		" remember that ", " note that ", " know that ", " mind that ", " which is ", " which was ", " which has ", " which i ")
}

// firstOf returns the offset just after the phrase that comes first in text, or -1.
func firstOf(text string, phrases ...string) int {
	start, end := len(text), -1
	for _, phrase := range phrases {
		if i := strings.Index(text, phrase); i >= 0 && i < start {
			start, end = i, i+len(phrase)
		}
	}
	return end
}
