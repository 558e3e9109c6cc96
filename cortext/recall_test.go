package cortext

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// wednesday is the asker's now in these tests.
var wednesday = time.Date(2025, time.September, 17, 18, 0, 0, 0, time.UTC)

func daysAgo(n int) time.Time { return wednesday.AddDate(0, 0, -n) }

// household opens a store of unrelated notes, followed by the given ones.
func household(t *testing.T, notes ...Note) *Engine {
	t.Helper()
	e := open(t, Options{Now: func() time.Time { return wednesday }})
	for i, text := range []string{
		"Bailey is allergic to bee stings and needs Benadryl within 10 minutes.",
		"The stopcock is behind the washing machine.",
		"Grandad takes his heart tablets with breakfast.",
		"We pay the window cleaner in cash.",
		"The staging server restarts every night.",
		"Priya prefers tea to coffee.",
	} {
		remember(t, e, Note{Text: text, Time: daysAgo(200 + i), NoRevise: true})
	}
	for _, n := range notes {
		n.NoRevise = true
		remember(t, e, n)
	}
	return e
}

func notesOf(texts ...string) (notes []Note) {
	for _, text := range texts {
		notes = append(notes, Note{Text: text})
	}
	return notes
}

// ask returns a query's hits, having checked what holds of every result.
func ask(t *testing.T, e *Engine, q Query) []Hit {
	t.Helper()
	result, err := e.Recall(t.Context(), q)
	if err != nil {
		t.Fatalf("recall %q: %v", q.Text, err)
	}
	ceiling := 1.0
	for i, h := range result.Hits {
		if h.Score < 0 || h.Score > ceiling {
			t.Errorf("recall %q: hit %d scores %v, after %v", q.Text, i, h.Score, ceiling)
		}
		if slices.ContainsFunc(result.Hits[i+1:], func(later Hit) bool { return later.ID == h.SupersededBy || later.ID == h.ID }) {
			t.Errorf("recall %q: memory %d comes before its successor, or twice", q.Text, h.ID)
		}
		ceiling = h.Score
	}
	return result.Hits
}

func textsOf(hits []Hit) (texts []string) {
	for _, h := range hits {
		texts = append(texts, h.Text)
	}
	return texts
}

func wantFirst(t *testing.T, e *Engine, q Query, part string) Hit {
	t.Helper()
	hits := ask(t, e, q)
	if len(hits) == 0 || !strings.Contains(hits[0].Text, part) {
		t.Errorf("recall %q gave %.90q, want %q first", q.Text, textsOf(hits), part)
		return Hit{}
	}
	return hits[0]
}

func TestRecallFindsMeaningAndSilencesTheUnrelated(t *testing.T) {
	e := household(t)
	for query, want := range map[string]string{
		"what do I do if the dog gets stung?": "Benadryl",
		"when does Grandad have his pills?":   "heart tablets",
		"what does Priya drink":               "tea",
		"allergies":                           "allergic",
		"stopcock":                            "stopcock",
	} {
		wantFirst(t, e, Query{Text: query}, want)
	}
	for _, query := range []string{"who won the 1966 world cup?", "explain quantum entanglement", "what is the capital of Peru?"} {
		if hits := ask(t, e, Query{Text: query}); len(hits) > 0 {
			t.Errorf("recall %q gave %q, want nothing", query, textsOf(hits))
		}
		if hits := ask(t, e, Query{Text: query, MinScore: new(0.0), Top: 10}); len(hits) != 6 {
			t.Errorf("recall %q with no floor gave %d hits, want all 6", query, len(hits))
		}
	}
}

func TestRecallFindsWordsExactly(t *testing.T) {
	cases := [][]string{ // the query, the note that it means, and look-alikes
		{"ERR_TLS_4012", "The proxy logs ERR_TLS_4012 at start.", "The proxy logs ERR_TLS_4021 at start.", "The proxy logs ERR_TLS_4013 at start."},
		{"internal/auth/token.go", "Expiry is checked in internal/auth/token.go.", "Expiry is checked in internal/token/auth.go."},
		{"parseRetryAfter", "parseRetryAfter ignores dates.", "parseAfterRetry ignores dates.", "Parse the header, then retry after a second."},
		{"what about invoice 88317?", "Invoice 88317 is disputed.", "Invoice 88371 is disputed.", "Invoice 88318 is disputed."},
		{"0x80070005", "The installer stopped with 0x80070005.", "The installer stopped with 0x80070002."},
		{"ZOE CAFE", "Zoë works at the Café Müller."},
		{"ｒｅｓｕｍｅ", "Her re\u0301sume\u0301 is on the desk."},
		{"swims", "He went swimming in the quarry."},
		{"护照", "我的护照在蓝色抽屉里。", "我的钥匙在红色盒子里。"},
		{"歯医者", "来週の火曜日に歯医者の予約があります。", "来週の金曜日に会議があります。"},
		{"กุญแจ", "ฉันเก็บกุญแจไว้ในลิ้นชัก", "วันนี้อากาศร้อนมาก"},
	}
	var notes []Note
	for _, c := range cases {
		notes = append(notes, notesOf(c[1:]...)...)
	}
	e := household(t, notes...)
	for _, c := range cases {
		for _, mode := range []Mode{"", ByWords} {
			wantFirst(t, e, Query{Text: c[0], Mode: mode}, c[1])
		}
	}
	for _, query := range []string{`"`, "a AND (", "NEAR(x y)", "*", "'; DROP TABLE memories; --", "col:x -y", "\x00", "the"} {
		ask(t, e, Query{Text: query})
	}
}

func TestModesRestrictTheSearch(t *testing.T) {
	e := household(t)
	q := Query{Text: "medication", MinScore: new(0.0), Mode: ByWords}
	if hits := ask(t, e, q); len(hits) > 0 {
		t.Errorf("by words: got %q, but no note has that word", textsOf(hits))
	}
	q.Mode = ByVectors
	if hits := ask(t, e, q); !slices.ContainsFunc(hits[:2], func(h Hit) bool { return strings.Contains(h.Text, "tablets") }) {
		t.Errorf("by vectors: got %q, want the tablets near the top", textsOf(hits))
	}
}

func TestRecallReadsDates(t *testing.T) {
	e := household(t,
		Note{Text: "Dinner was fish pie.", Time: daysAgo(1)},
		Note{Text: "Dinner was lasagne.", Time: daysAgo(0).Add(-time.Hour)},
		Note{Text: "Dinner was goulash.", Time: time.Date(2025, time.May, 3, 19, 0, 0, 0, time.UTC)},
		Note{Text: "Dinner was paella.", Time: time.Date(2025, time.March, 20, 19, 0, 0, 0, time.UTC)},
		Note{Text: "Yesterday the gutters were cleared.", Time: time.Date(2025, time.June, 11, 9, 0, 0, 0, time.UTC)},
		Note{Text: "Yesterday the drive was cleared.", Time: time.Date(2025, time.July, 2, 9, 0, 0, 0, time.UTC)},
		Note{Text: "The hearing test is on 2 October.", Time: daysAgo(40)},
		Note{Text: "The hearing test is on 4 September.", Time: daysAgo(30)},
	)
	for query, want := range map[string]string{
		"what was dinner yesterday?":   "fish pie",
		"what was dinner on 3 May?":    "goulash",
		"what was dinner last March?":  "paella",
		"what was cleared on 10 June?": "gutters",
		"when is the hearing test?":    "2 October",
		"what happened yesterday?":     "fish pie",
	} {
		wantFirst(t, e, Query{Text: query}, want)
	}
	// In Auckland it is Thursday already, and 17:00 UTC was this morning.
	auckland := wednesday.In(time.FixedZone("", 12*60*60))
	wantFirst(t, e, Query{Text: "what was dinner today?", Time: auckland}, "lasagne")
	wantFirst(t, e, Query{Text: "what was dinner yesterday?", Time: auckland}, "fish pie")
	wantFirst(t, e, Query{Text: "what was dinner yesterday?", Time: wednesday.AddDate(0, 0, 1)}, "lasagne")
}

func TestIdenticalTextsGiveOneHit(t *testing.T) {
	e := household(t, Note{Text: "Took my tablets.", Speaker: "Ann"}, Note{Text: "The tablets make me dizzy.", Time: daysAgo(400)})
	var notes []Note
	for day := range 300 {
		notes = append(notes, Note{Text: "Took my tablets.", Time: daysAgo(day), NoRevise: true})
	}
	if _, err := e.RememberAll(t.Context(), notes); err != nil {
		t.Fatal(err)
	}
	for query, said := range map[string]time.Time{"did I take my tablets?": daysAgo(0), "did I take my tablets on 3 May?": daysAgo(137)} {
		hits := ask(t, e, Query{Text: query, Top: 10, MinScore: new(0.0)})
		copies := slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return h.Text != "Took my tablets." || h.Speaker != "" })
		if len(copies) != 1 || copies[0].Count != 300 || !copies[0].Time.Equal(said) {
			t.Errorf("%q: got %+v, want one hit of 300 copies, said %v", query, copies, said)
		}
		if len(hits) != 9 {
			t.Errorf("%q: got %q, want Ann's copy and all else that the copies could crowd out", query, textsOf(hits))
		}
	}
}

func TestRecallUsesSpeakersAndContext(t *testing.T) {
	e := household(t,
		Note{Speaker: "Ana", Session: "1", Text: "I play the cello."},
		Note{Speaker: "Ben", Session: "1", Text: "I play the trumpet."},
		Note{Speaker: "Ana", Session: "2", Text: "Where did you go on holiday?"},
		Note{Speaker: "Ben", Session: "3", Text: "Another chat comes between."},
		Note{Speaker: "Ben", Session: "2", Text: "Slovenia, with my sister."},
	)
	wantFirst(t, e, Query{Text: "what instrument does Ana play?"}, "cello")
	wantFirst(t, e, Query{Text: "what instrument do I play?", Asker: "Ana"}, "cello")
	wantFirst(t, e, Query{Text: "what instrument do I play?", Asker: "Ben"}, "trumpet")
	wantFirst(t, e, Query{Text: "where did Ben go on holiday?"}, "Slovenia")
}

func TestEveryPassageOfALongTextIsFound(t *testing.T) {
	var long strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "Item %d of the minutes was noted without discussion. ", i)
	}
	long.WriteString("\n\nFinally, the treasurer reported that the beehives on the roof yielded forty jars of honey.")
	e := household(t, Note{Text: long.String()})
	wantFirst(t, e, Query{Text: "how much honey did the hives give?"}, "treasurer")
	wantFirst(t, e, Query{Text: "what was the apiary harvest?", Mode: ByVectors, MinScore: new(0.0)}, "treasurer")
}

func TestTheNewerOfTwoLikeStatementsGoesFirst(t *testing.T) {
	e := household(t, notesOf(
		"The alarm code is 4471.", "The alarm code is 9016.",
		"La cita con el dentista es el martes a las diez.", "La cita con el dentista es el jueves a las tres.",
		"会议在三号房间。", "会议改到九号房间。",
		"Anna's birthday is on 4 May.", "Ben's birthday is on 19 May.",
	)...)
	for query, want := range map[string]string{
		"what is the alarm code?":             "9016",
		"¿cuándo es la cita con el dentista?": "jueves",
		"会议在哪个房间？":                            "九号",
		"when is Anna's birthday?":            "Anna",
	} {
		wantFirst(t, e, Query{Text: query}, want)
	}
}

func TestANewerNoteOnAnotherThingDoesNotGoFirst(t *testing.T) {
	for query, texts := range map[string][]string{
		"when does Mum take her tablets?":  {"Mum takes her tablets at 8am with breakfast.", "Dad takes his tablets at 9pm with supper."},
		"which Postgres does staging run?": {"The staging database runs Postgres 15.", "The production database runs Postgres 14."},
		"when are Mum's tablets due?":      {"Mum takes her tablets at 8am.", "Dad takes his tablets at 9pm with a glass of warm milk."},
		"front door code":                  {"The front door code is 1234.", "The back door code is 9876."},
		"get user by id":                   {"getUserById is cached for 5 minutes.", "getUserByEmail is cached for 1 minute."},
	} {
		e := openAt(t, newPath(t), Options{})
		rememberAll(t, e, notesOf(texts...))
		wantFirst(t, e, Query{Text: query}, texts[0])
	}
}

func TestExplain(t *testing.T) {
	e := household(t, Note{Text: "The alarm code is 4471.", Key: "alarm"}, Note{Text: "Use 9016 from now on.", Key: "alarm"})
	hits := ask(t, e, Query{Text: "what is the alarm code?", Explain: true, Top: 2})
	if len(hits) != 2 {
		t.Fatalf("got %q, want both versions", textsOf(hits))
	}
	if got := hits[0].Explain.Rule; got != "supersedes a hit" {
		t.Errorf("the successor's rule is %q", got)
	}
	old := hits[1].Explain
	if !slices.Equal(old.Words, []string{"alarm", "code"}) || old.Cosine < 0.5 {
		t.Errorf("words %q and cosine %v, want alarm, code and a high one", old.Words, old.Cosine)
	}
	if first := old.Reasons[0]; len(old.Reasons) != 6 || first.Effect <= 0 || first.Name != "words" && first.Name != "meaning" {
		t.Errorf("reasons %v, want six, led by words or meaning", old.Reasons)
	}
}

func TestTerseTurnsDoNotWinByTheirNeighbours(t *testing.T) {
	var notes []Note
	for i, text := range []string{
		"Which port should the API listen on?", "I set the API to listen on port 7040 in config.go.",
		"commit this", "Ran: git commit -m 'Set the listener'",
		"now add a health check", "Added /healthz, which returns 200 when the database answers.",
		"the flaky test is TestRetry, it depends on the clock", "I injected a fake clock, and it passes 100 times in a row.",
		"looks good, push it", "Pushed to origin.",
		"we deploy to fly.io in the ams region", "Noted. I updated the README.",
	} {
		notes = append(notes, Note{Text: text, Speaker: []string{"user", Assistant}[i%2], Session: "one"})
	}
	e := open(t, Options{})
	rememberAll(t, e, notes)
	for query, want := range map[string]string{
		"port": "port", "api port": "port", "which port does the api use?": "port", "health check": "health", "deploy": "deploy",
	} {
		hits := ask(t, e, Query{Text: query, Top: 2})
		if len(hits) == 0 || slices.ContainsFunc(hits, func(h Hit) bool { return !strings.Contains(h.Text, want) }) {
			t.Errorf("%q found %+v", query, hits)
		}
	}
}
