package prose

import (
	"strings"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// Asks describes what a query is after.
type Asks struct {
	When        bool // a time, a date or a length of time
	Upcoming    bool // something still to come: "when is", "will", "next"
	Past        bool // it is in the past tense
	Quantity    bool
	Who         bool
	Where       bool
	Advice      bool // a suggestion or help rather than a fact
	Overview    bool // a list, total, summary or order, which many memories answer
	Earliest    bool // "first", "originally", "previous", "used to"
	Latest      bool // "now", "current", "latest", "still"
	FirstPerson bool // it is about the asker
	Assistant   bool // it is about what "you" said
	Picture     bool // "photo", "what did it look like"
	Sound       bool // "recording", "noise"
}

// AsksOf returns what query is after.
func AsksOf(query string) Asks {
	var a Asks
	var previous scan.Scanner
	presentTense := false
	for s := scan.From(query, 0); s.Next(); previous = s {
		if s.Class != scan.Letters {
			continue
		}
		next := s.Peek()
		before, word, after := previous.Word(), s.Word(), next.Word()
		a.readQuestionWord(before, word, after)
		a.readWord(before, word, after)
		a.readPhrase(before, word, after)
		switch word {
		case "is", "are", "am", "does", "when's", "what's", "will":
			presentTense = true
		case "do":
			presentTense = presentTense || after != "you" // not "do you remember when we met"
		case "was", "were", "did", "didn't", "wasn't", "had", "ago", "yesterday":
			a.Past = true
		default:
			// A participle is no past tense in "when is it booked for".
			a.Past = a.Past || words.IsPast(word) && (!presentTense || isSubject(before))
		}
	}
	a.Upcoming = (a.Upcoming || a.When && presentTense) && !a.Past
	return a
}

func (a *Asks) readQuestionWord(before, word, after string) {
	switch word {
	case "when", "when's", "whens":
		// "When I was ill, who called?" does not ask when.
		a.When = a.When || !isSubject(after) || isTelling(before)
	case "who", "who's", "whom", "whose":
		a.Who = true
	case "where", "where's", "wheres":
		a.Where = true
	case "what", "which":
		switch after {
		case "time", "day", "date", "week", "month", "year", "weekday", "season":
			a.When = true
		case "city", "country", "state", "town", "place", "places", "street", "room", "cities", "countries":
			a.Where = true
		case "person", "people", "friend", "colleague":
			a.Who = true
		case "percentage", "percent", "size", "age":
			a.Quantity = true
		}
	case "how":
		switch after {
		case "long", "soon", "recently":
			a.When, a.Quantity = true, a.Quantity || after == "long"
		case "many", "much", "old", "far", "often", "big", "tall", "heavy", "fast", "high", "large":
			a.Quantity = true
		case "to", "can", "could", "should":
			a.Advice = true
		}
	}
}

func (a *Asks) readWord(before, word, after string) {
	switch word {
	case "i", "i'm", "i've", "i'd", "my", "mine", "myself", "we", "we've", "our":
		a.FirstPerson = true
	case "i'll", "we'll":
		a.FirstPerson, a.Upcoming = true, true
	case "me", "us":
		a.FirstPerson = a.FirstPerson || !isTelling(before)
	case "will", "upcoming", "tomorrow", "tonight", "due":
		a.Upcoming = true
	case "next":
		a.Upcoming = a.Upcoming || after != "to"
	case "photo", "photos", "photograph", "photographs", "picture", "pictures", "pic", "pics", "image", "images",
		"screenshot", "screenshots", "snapshot", "snapshots", "selfie", "selfies":
		a.Picture = true
	case "sound", "sounds", "noise", "noises", "recording", "recordings", "audio", "voicemail":
		a.Sound = true
	case "deadline":
		a.When = true
	case "price", "cost", "amount", "count":
		a.Quantity = true
	case "total", "altogether", "average":
		a.Quantity, a.Overview = true, true
	case "address", "location", "located":
		a.Where = true
	case "should", "tips", "ideas", "advice", "suggestions", "recommendations", "suggest", "recommend", "advise":
		// "What did you suggest?" asks for a fact.
		a.Advice = a.Advice || !a.Past && !a.Assistant && before != "your"
	case "all", "everything", "list", "summary", "summarize", "summarise", "overview", "recap", "timeline",
		"history", "chronological", "sequence", "progress", "evolved":
		a.Overview = a.Overview || before != "at"
	case "first":
		a.Earliest = a.Earliest || after != "name" && after != "aid"
	case "earliest", "original", "originally", "initial", "initially", "previous", "previously", "former", "formerly":
		a.Earliest = a.Earliest || !isConversation(after)
	case "now", "current", "currently", "latest", "newest", "still", "nowadays", "anymore", "lately", "recent", "recently":
		a.Latest = true
	case "last":
		a.Latest = a.Latest || isSubject(before) || after == "time"
	case "you", "you've":
		a.Assistant = a.Assistant || before == "did" || before == "have" || words.IsPast(after)
	case "your":
		switch after {
		case "answer", "advice", "suggestion", "suggestions", "recommendation", "recommendations", "reply", "response":
			a.Assistant = true
		}
	}
}

func (a *Asks) readPhrase(before, word, after string) {
	switch word + " " + after {
	case "used to", "use to":
		a.Earliest = a.Earliest || word == "used" && !isAuxiliary(before) || word == "use" && a.Past
	case "look like", "looks like", "looked like":
		a.Picture = true
	case "voice note", "voice notes", "voice message", "voice messages", "voice memo", "voice memos":
		a.Sound = true
	case "these days":
		a.Latest = true
	case "coming up", "going to":
		a.Upcoming = true
	case "help me", "any idea", "do i":
		a.Advice = a.Advice || word != "do" || before == "how"
	case "what order", "which order", "the order", "so far", "over time", "sum up":
		a.Overview = true
	case "number of":
		a.Quantity = true
	case "the date":
		a.When = true
	}
}

// isTelling reports whether word introduces the real question: "tell me when...".
func isTelling(word string) bool {
	switch word {
	case "tell", "remind", "show", "give", "me", "remember", "recall", "know":
		return true
	}
	return false
}

func isConversation(word string) bool {
	return strings.HasPrefix(word, "conversation") || strings.HasPrefix(word, "chat")
}
