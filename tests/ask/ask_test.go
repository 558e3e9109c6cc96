// Package ask scores Engine.Ask on model-labelled households.
//
// A file of testdata is one store. Its lines are:
//
//	asker NAME
//	alias NAME = OTHER
//	DAYS[@HOUR] [SPEAKER: ]TEXT   a note from so many days ago; the speaker ~ is overheard
//	? QUESTION                    which the note above answers
//	! QUESTION                    which no note answers
package ask

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

var part = flag.String("part", "tuning", "the folder of testdata to score")

// now is a Wednesday afternoon.
var now = time.Date(2026, time.June, 10, 15, 0, 0, 0, time.UTC)

var noteLine = regexp.MustCompile(`^(\d+)(?:@(\d+))? (?:(~|[A-Z][a-z]+): )?(.+)$`)

type question struct {
	text string
	id   int64 // of its answer, or 0
}

type tally struct {
	answerable, right, wrong, nearMisses, answered int
	ms                                             []float64
}

func TestHouseholds(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", *part, "*.txt"))
	if err != nil || paths == nil {
		t.Fatalf("no households in %s: %v", *part, err)
	}
	var sum tally
	for _, path := range paths {
		e, asker, questions := load(t, path)
		for _, q := range questions {
			sum.add(t, e, asker, q)
		}
	}
	slices.Sort(sum.ms)
	t.Logf("answerable %d: %d right, %d with another note; near misses %d: %d answered; median %.1f ms, 95th percentile %.1f ms",
		sum.answerable, sum.right, sum.wrong, sum.nearMisses, sum.answered, sum.ms[len(sum.ms)/2], sum.ms[len(sum.ms)*95/100])
	if 100*sum.right < 85*sum.answerable || 100*sum.answered > 5*sum.nearMisses {
		t.Error("want 85% right, and at most 5% of near misses answered")
	}
}

func (s *tally) add(t *testing.T, e *cortext.Engine, asker string, q question) {
	t.Helper()
	a, err := e.Ask(t.Context(), cortext.Question{Text: q.text, Asker: asker})
	if err != nil {
		t.Fatalf("%s: %v", q.text, err)
	}
	s.ms = append(s.ms, a.TotalMS)
	if q.id == 0 {
		if s.nearMisses++; a.Text != nil {
			s.answered++
			t.Logf("near miss: %s: %s", q.text, *a.Text)
		}
		return
	}
	switch s.answerable++; {
	case a.Text == nil:
		t.Logf("silent: %s", q.text)
	case a.IDs[0] != q.id:
		s.wrong++
		t.Logf("wrong: %s: %s", q.text, *a.Text)
	default:
		s.right++
	}
}

func load(t *testing.T, path string) (e *cortext.Engine, asker string, questions []question) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		e, err = cortext.Open(t.Context(), cortext.InMemory, cortext.Options{Threads: 1, Now: func() time.Time { return now }})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	var last cortext.Receipt
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		switch mark, rest, _ := strings.Cut(line, " "); mark {
		case "asker":
			asker = rest
		case "alias":
			name, other, _ := strings.Cut(rest, " = ")
			_, err = e.AddAlias(t.Context(), cortext.Scope{}, name, other)
		case "?":
			questions = append(questions, question{rest, last.ID})
		case "!":
			questions = append(questions, question{rest, 0})
		default:
			last, err = e.Remember(t.Context(), noteOf(noteLine.FindStringSubmatch(line)))
		}
		if err != nil {
			t.Fatalf("%s: %s: %v", path, line, err)
		}
	}
	return e, asker, questions
}

func noteOf(fields []string) cortext.Note {
	days, _ := strconv.Atoi(fields[1])
	hour, err := strconv.Atoi(fields[2])
	if err != nil {
		hour = 10
	}
	return cortext.Note{
		Text: fields[4], Speaker: strings.Trim(fields[3], "~"), Overheard: fields[3] == "~",
		Time: now.AddDate(0, 0, -days).Add(time.Duration(hour-now.Hour()) * time.Hour),
	}
}
