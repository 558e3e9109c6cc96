package inquiry

import (
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/words"
)

var now = time.Date(2026, time.June, 10, 15, 0, 0, 0, time.UTC)

func unlike(string, []string) float32 { return 0 }

func TestWeigh(t *testing.T) {
	for _, c := range []struct{ note, answered, missed string }{
		{"Dad takes warfarin, and Mum takes aspirin.", "does mom take aspirin?", "does Mum take warfarin?"},
		{"The dentist is on Friday at 10.", "what time is the dental appointment", "where is the dentist?"},
		{"The car keys are on the hook.", "I can't find the car keys", "where is the car?"},
		{"Peter's wife works at the library.", "where does Peter's wife work?", "where does Peter work?"},
		{"Bailey is allergic to chicken.", "what can't Bailey eat?", "what does Bailey eat?"},
		{"Mum is allergic to penicillin.", "what medicine is Mum allergic to?", "what medicine does Mum take?"},
		{"Staging has 3 replicas.", "how many replicas does staging have?", "what version is on staging?"},
		{"Dad is called Stan.", "what is Dad's name?", "who has Dad's will?"},
		{"Noah doesn't like peas.", "does Noah like peas?", "what does Noah like?"},
		{"I need to pay the gas bill.", "do I need to pay the gas bill?", "did I pay the gas bill?"},
		{"Took my morning pills.", "did I take my tablets?", "did I take my evening tablets?"},
		{"Swimming is on Thursdays.", "is there swimming tomorrow?", "is there swimming today?"},
		{"The shop closes at 6.", "when does the store shut?", "when does the shop open?"},
		{"Great-uncle Ray weighs 80 kg.", "how much does Ray weigh?", "how much do I weigh?"},
		{"The importer is in Go.", "what language is the importer in?", "what language is the scheduler in?"},
		{"MAX_JOBS is 5 for each worker.", "what is MAX_JOBS?", "what is MAX_WORKERS?"},
	} {
		note := Note{Text: c.note, Time: now.Add(-6 * time.Hour)}
		if fit := Read(c.answered, now).Weigh(note, unlike); fit < Loose {
			t.Errorf("%q does not answer %q", c.note, c.answered)
		}
		if fit := Read(c.missed, now).Weigh(note, unlike); fit >= Loose {
			t.Errorf("%q answers %q", c.note, c.missed)
		}
	}
}

func TestYesterdaysDeedIsNotTodays(t *testing.T) {
	for note, questions := range map[string][]string{
		"Took my tablets.":                   {"do I need to take my tablets?", "did I take them?", "what tablets am I on?"},
		"Here is a picture of us at dinner.": {"what's for dinner tonight?"},
		"Took my edoxaban.":                  {"have I taken my edoxaban?"},
		"I turned the gas off.":              {"did I turn the gas off?", "is the gas off?"},
	} {
		for _, question := range questions {
			if Read(question, now).Weigh(Note{Text: note, Time: now.AddDate(0, 0, -1)}, unlike) >= Loose {
				t.Errorf("yesterday's %q answers %q", note, question)
			}
		}
	}
}

func TestPassed(t *testing.T) {
	for text, want := range map[string]bool{
		"The vet is tomorrow.": true, "The vet is today.": true, "The vet moved from 5 June to 20 June.": false,
		"Saw the vet today.": false, "Her birthday is on 5 June.": false, "The vet comes on Monday evenings.": false,
	} {
		if got := Passed(text, now.AddDate(0, 0, -7), now); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestThePhrasesOfTheThesaurusCanBeFound(t *testing.T) {
	for word := range strings.FieldsSeq(thesaurusText) {
		if strings.Contains(word, "_") && len(words.Append(nil, strings.ReplaceAll(word, "_", " "))) > longestPhrase {
			t.Errorf("%s has more than %d words", word, longestPhrase)
		}
	}
}

func FuzzWeigh(f *testing.F) {
	f.Add("where's Mum's MAX_KEY or key?", "Dr Rao: I can't find Mum's key, it's at 10:30 in 東京.", "Ann")
	f.Add("who is l'hôtel ½?", "O'Brien’s ﬁle, isn't it; 3½", "")
	f.Fuzz(func(t *testing.T, question, text, speaker string) {
		q := Read(question, now)
		q.Weigh(Note{Text: text, Speaker: speaker, Time: now, Asker: []string{speaker}}, unlike)
		Passed(text, now, now)
		if fit := q.Weigh(Note{Time: now}, unlike); fit >= Loose {
			t.Errorf("an empty note answers %q", question)
		}
	})
}
