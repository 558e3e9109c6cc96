// Package gist reads what an English sentence is about: the people, places and
// things that it names (names.go), its other nouns (nouns.go), and any
// preference, decision or project that it states (stance.go).
//
// Start with [Read]. It goes by capitals, word order and short word lists, accepts
// any bytes, and takes time in proportion to the text.
package gist

import (
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// A Gist is what one sentence is about.
type Gist struct {
	Subjects []Subject
	Stance
	// Content counts its words, function words aside.
	Content int
	// FirstPerson and SecondPerson say that it has a word such as "I" or "your".
	FirstPerson, SecondPerson bool
	// Past says that it tells of something that happened.
	Past bool
	// Wonders says that it asks without a question mark: "I wonder whether...".
	Wonders bool
	// Leans says that it opens with a word that stands for something said before.
	Leans bool
}

// A Subject is a name or a noun.
type Subject struct {
	Name string
	Role memory.Role
	// Phrase is a noun with its neighbour, if it has one: "blood pressure".
	Phrase string
}

// A Setting is how a sentence was said.
type Setting struct {
	// Speaker is whom "my" means, or empty for the owner of the store.
	Speaker string
	// Chat says that somebody was listening, and may have been addressed by name.
	Chat bool
}

// Read returns the gist of a sentence.
func Read(text string, in Setting) Gist {
	s := sentence{text: text, Setting: in}
	s.cut()
	var g Gist
	for i, t := range s.tokens {
		switch t.word {
		case "i", "i'm", "i've", "i'll", "i'd", "me", "my", "we", "we're", "we've", "we'll", "we'd", "our":
			g.FirstPerson = true
		case "you", "you're", "you've", "you'll", "you'd", "your", "yours", "yourself", "ya":
			g.SecondPerson = g.SecondPerson || !s.at(i+1).is("know")
		case "wonder", "wondering", "wondered", "curious":
			g.Wonders = g.Wonders || s.at(s.subjectOf(i)).isSpeaker() || s.subjectOf(i) < 0
		case "it", "that", "this", "they", "they're", "those", "these", "it'll", "he", "she", "his", "her", "their", "its":
			g.Leans = g.Leans || g.Content == 0 && !g.FirstPerson
		}
		if t.isContent() && !isInterjection(t.word) {
			g.Content++
			g.Past = g.Past || words.IsPast(t.word)
		}
	}
	g.Subjects = s.names()
	g.Subjects = append(g.Subjects, s.nouns()...)
	g.Stance = s.stance()
	return g
}

type sentence struct {
	Setting
	text   string
	tokens []token
}

type token struct {
	word       string // in lower case, less any "'s"
	start, end int    // likewise less any "'s"
	class      scan.Class
	capital    bool
	possessive bool // or else "'s" means "is"
	joined     bool // to the token before
	function   bool
	opens      bool // it would have a capital whatever it were
	named      bool // it is part of a name
}

func (s *sentence) cut() {
	terms, opens := words.Append(nil, s.text), true
	for sc := scan.From(s.text, 0); sc.Next(); {
		t := token{word: sc.Word(), start: sc.Start, end: sc.End, class: sc.Class, capital: sc.Capitalised(), joined: sc.Joined, opens: opens}
		for len(terms) > 1 && int(terms[0].Start) < t.start {
			terms = terms[1:]
		}
		t.function = len(terms) > 0 && int(terms[0].Start) == t.start && terms[0].Kind == words.Stop || strings.HasSuffix(t.word, "n't")
		if t.word, t.possessive = strings.CutSuffix(t.word, "'s"); t.possessive {
			t.end = t.start + strings.LastIndexAny(sc.Text(), "'’")
		}
		if t.class == scan.Mark {
			opens = opens || t.is(":", "\n", "!", "?", "…", "-", "–", "—", "|") && !t.joined || t.is(":", "!", "?") ||
				t.is(".") && !isTitle(s.at(len(s.tokens)-1).word) && len(s.at(len(s.tokens)-1).word) > 1
		} else {
			opens = false
		}
		s.tokens = append(s.tokens, t)
	}
}

// at returns a token, which is the zero one beyond either end.
func (s *sentence) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

func (t token) is(words ...string) bool {
	for _, word := range words {
		if t.word == word {
			return true
		}
	}
	return false
}

func (t token) isContent() bool { return t.class != scan.None && t.class != scan.Mark && !t.function }

func (t token) isSpeaker() bool { return t.is("i", "i'm", "i've", "im", "we", "we're", "we've") }

func (t token) isDeterminer() bool {
	return t.is("the", "a", "an", "my", "our", "your", "his", "her", "their", "its", "some", "this", "these", "each", "every", "another") ||
		t.possessive && !t.function && !t.is("let")
}

// endsClause reports whether t is the end of the sentence, or a mark that parts it.
func (t token) endsClause() bool {
	return t.class == scan.None || t.is(",", ";", ":", "!", "?", "–", "—", "(", "\n", "but") || t.is("-") && !t.joined
}

// NameKey is equal for two spellings of one name.
func NameKey(name string) string {
	return "name " + strs.OneLine(strings.NewReplacer(".", " ", "’", "'").Replace(strings.ToLower(name)))
}

// NounKey is equal for a noun and its plural, and differs from every [NameKey]: Rose is no rose.
func NounKey(noun string) string { return "noun " + singular(strings.ToLower(noun)) }

// Key is equal for the subjects that belong on one page.
func (s Subject) Key() string {
	if s.Role == memory.AsNoun {
		return NounKey(s.Name)
	}
	return NameKey(s.Name)
}
