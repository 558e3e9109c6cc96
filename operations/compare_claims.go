package operations

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

// noteSentences is the most sentences that a note has. Turns of chat mostly have more.
const noteSentences = 2

// A claim is a statement, with what the cheap test needs to know of it.
type claim struct {
	text    string
	wording uint64   // equal for statements that differ only in case, spacing and punctuation
	topic   []uint64 // the distinct words that say what it is about
	figures []uint64 // its numbers
	change  bool     // it says that something has changed or ended
}

// claims returns the claims of a text. A note is a text so short that it makes one claim, which is judged whole.
func claims(text string) (all []claim, note bool) {
	sentences := prose.Sentences(withoutCode(text))
	var texts []string
	for _, sentence := range sentences {
		texts = append(texts, statements(sentence)...)
	}
	if len(sentences) <= noteSentences && len(text) <= statementBytes {
		if c := claimOf(strings.Join(texts, " ")); c.change || len(c.topic)+len(c.figures) > 0 {
			return []claim{c}, true
		}
		return nil, false
	}
	for i, s := range texts {
		if isHeading(s) || isFormula(s) {
			continue
		}
		// "Sam is my dentist. He retired in May." The second sentence means nothing without the first.
		if i+1 < len(texts) && refersBack(texts[i+1]) && len(s)+len(texts[i+1]) < statementBytes {
			s += " " + texts[i+1]
		}
		all = append(all, claimOf(s))
	}
	return all, false
}

// withoutCode drops fenced blocks, whose lines are examples and drafts more often than facts.
func withoutCode(text string) string {
	var kept strings.Builder
	for i, part := range strings.Split(text, "```") {
		if i%2 == 0 {
			kept.WriteString(part + "\n")
		}
	}
	return kept.String()
}

func isHeading(statement string) bool {
	return strings.HasPrefix(statement, "#") || strings.HasSuffix(strings.TrimRight(statement, "*"), ":")
}

// isFormula reports whether a statement holds TeX. The figures of a worked example are nobody's facts.
func isFormula(statement string) bool {
	return endOfFirst(statement, `\(`, `\[`, `\frac`, `\text`, "$$") >= 0
}

func refersBack(statement string) bool {
	first, _, _ := strings.Cut(statement, " ")
	first, _, _ = strings.Cut(strings.ReplaceAll(first, "’", "'"), "'")
	switch strings.ToLower(strings.TrimSuffix(first, ",")) {
	case "it", "he", "she", "they", "that", "but", "now", "not":
		return prose.TraitsOf(statement).Change
	}
	return false
}

func claimOf(statement string) claim {
	c := claim{text: statement, change: prose.TraitsOf(statement).Change}
	for _, term := range words.Append(nil, statement) {
		word := strings.ToLower(statement[term.Start:term.End])
		c.wording = 31*c.wording + xxhash.Sum64String(word)
		switch {
		case marksEnd(word):
			c.change = true
		case term.Kind == words.Number || words.Cardinal(word) > 1:
			c.figures = append(c.figures, term.Hash)
		case term.Kind != words.Stop && !isSmallTalk(word) && !isAddress(statement, term) && !slices.Contains(c.topic, term.Hash):
			c.topic = append(c.topic, term.Hash)
		}
	}
	return c
}

// marksEnd reports whether a word suggests that an earlier state of affairs is over. It adds to [prose.Traits].Change
// the weaker signs, which are reason enough to ask the judge.
func marksEnd(word string) bool {
	switch word {
	case "now", "finished", "completed", "done", "remove", "removed", "delete", "deleted", "cancel", "drop", "dropped",
		"sold", "left", "ended", "closed", "fixed", "retired", "died", "extended", "raised", "lowered", "improved",
		"adjusted", "revised", "pushed", "shifted", "longer":
		return true
	}
	return false
}

// isSmallTalk reports whether a word is so common in conversation that sharing it says nothing.
func isSmallTalk(word string) bool {
	switch word {
	case "thanks", "thank", "hey", "hi", "hello", "oh", "wow", "yeah", "yes", "yep", "ok", "okay", "sure", "well", "please",
		"bye", "goodbye", "cheers", "later", "soon",
		"great", "good", "nice", "cool", "awesome", "amazing", "glad", "happy", "sorry", "best", "better", "important",
		"really", "actually", "definitely", "totally", "always", "never", "still", "even", "pretty", "lot", "bit", "like",
		"think", "know", "feel", "see", "hear", "look", "looks", "sounds", "mean", "means", "let", "let's", "hope",
		"get", "got", "getting", "go", "going", "make", "makes", "made", "making", "take", "keep", "try", "trying",
		"want", "need", "help", "thing", "things", "something", "stuff", "way", "time", "one", "new", "last", "lately":
		return true
	}
	return false
}

// isAddress reports whether a term is the name of whoever is spoken to, as in "Thanks, Sam!"
func isAddress(statement string, term words.Term) bool {
	before, after := strings.TrimRight(statement[:term.Start], " "), statement[term.End:]
	if first := statement[term.Start]; first < 'A' || first > 'Z' || after != "" && !strings.ContainsAny(after[:1], ",.!") {
		return false
	}
	return strings.HasSuffix(before, ",") || isSmallTalk(strings.ToLower(before))
}
