package operations

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/strs"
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
	all := clauses(sentence)
	for i, clause := range all {
		lower := strs.LowerASCII(clause)
		// "I can do Monday or Friday, which is better?" ends in its question, not in a relative clause.
		relative := i > 0 && opensWith(lower, "which ") && (asked || !question || i+1 < len(all))
		switch {
		case relative && asking:
			asking, clause = false, lastDefinite(all[i-1])+clause
		case relative:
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

// lastDefinite returns a clause from its last "the", "my" or "our" on, which is what a relative clause describes.
func lastDefinite(clause string) string {
	lower := strs.LowerASCII(clause)
	if start := max(strings.LastIndex(lower, " the "), strings.LastIndex(lower, " my "), strings.LastIndex(lower, " our ")); start >= 0 {
		return clause[start:]
	}
	return ""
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
	start := endOfFirst(clause, " since ", " because ", " now that ", " given ", " considering ", " remind me that ",
		" remember that ", " note that ", " know that ", " mind that ", " which is ", " which was ", " which has ",
		" which i ", " where i ", " how it was ", " how my ", " why my ") - 1
	found := definiteFact().FindStringIndex(clause)
	if found == nil || start >= 0 && start < found[0] || supposes(clause) {
		return start
	}
	return found[0]
}

// definiteFact matches a phrase that treats a figure or a change as known: "my $40 budget", "her score of 72",
// "the new deadline of May 3", "what does it mean that the vet moved".
var definiteFact = sync.OnceValue(func() *regexp.Regexp {
	const owned = `(my|our|his|her|their) ((\pL+ ){1,5}?of \W?\d|[$£€]\d|[\d.]+%)`
	const changed = `(the|my|our|his|her) (new|increased|reduced|revised|updated|extended|rescheduled) (\pL+ ){1,4}?(of|on) (\pL+ )?\W?\d`
	return regexp.MustCompile(` (` + owned + `|` + changed + `|mean (for (\pL+ ){1,4})?that )`)
})

// supposes reports whether a clause is hypothetical, or asks for a yes or no, and so may doubt what it mentions.
func supposes(clause string) bool {
	return endOfFirst(" "+clause, " if ", " whether ", " would ", " suppose ", " imagine ", " true ", " how about ", " what about ") >= 0 ||
		opensWith(clause, "does ", "do ", "did ", "is ", "are ", "was ", "should ")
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
