package dates

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // zones for systems that have none
)

// wednesday is the time at which the cases in testdata are said.
var wednesday = time.Date(2024, time.June, 12, 15, 30, 0, 0, time.FixedZone("", -7*60*60))

// describe writes mentions as testdata/mentions.txt does.
func describe(text string, found []Mention) string {
	var all []string
	for _, m := range found {
		when := m.From.Format(time.DateOnly)
		switch last := m.To.Add(-time.Second).Format(time.DateOnly); {
		case m.From.Hour() != 0 || m.To.Hour() != 0:
			when += m.From.Format(" 15") + m.To.Format("-15h")
		case last != when:
			when += ".." + last
		}
		all = append(all, "["+text[m.Start:m.End]+"] "+when)
	}
	return strings.Join(all, "; ")
}

func TestMentions(t *testing.T) {
	cases, err := os.ReadFile("testdata/mentions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		marked, dates, _ := strings.Cut(line, " => ")
		var want []string
		for i, part := range strings.Split(marked, "[")[1:] {
			expression, _, _ := strings.Cut(part, "]")
			for reading := range strings.SplitSeq(strings.Split(dates, "; ")[i], " or ") {
				want = append(want, "["+expression+"] "+reading)
			}
		}
		text := strings.NewReplacer("[", "", "]", "").Replace(marked)
		if got := describe(text, Find(text, wednesday)); got != strings.Join(want, "; ") {
			t.Errorf("%s\n\tgot %s", line, got)
		}
	}
}

func TestOtherTimes(t *testing.T) {
	for _, c := range []struct{ zone, now, text, from, to string }{
		{"America/New_York", "2024-03-11 00:30", "yesterday", "2024-03-10T00:00:00-05:00", "2024-03-11T00:00:00-04:00"},
		{"America/New_York", "2024-11-02 23:30", "tomorrow", "2024-11-03T00:00:00-04:00", "2024-11-04T00:00:00-05:00"},
		{"America/Sao_Paulo", "2018-11-03 12:00", "tomorrow", "2018-11-04T01:00:00-02:00", "2018-11-05T00:00:00-02:00"},
		{"Asia/Kolkata", "2024-01-01 00:10", "last year", "2023-01-01T00:00:00+05:30", "2024-01-01T00:00:00+05:30"},
		{"UTC", "2024-03-31 12:00", "last month", "2024-02-01T00:00:00Z", "2024-03-01T00:00:00Z"},
		{"UTC", "2023-06-01 12:00", "it was on 29 February", "2020-02-29T00:00:00Z", "2020-03-01T00:00:00Z"},
		{"UTC", "2024-01-15 12:00", "this winter", "2023-12-01T00:00:00Z", "2024-03-01T00:00:00Z"},
		{"UTC", "2024-01-15 12:00", "last winter", "2022-12-01T00:00:00Z", "2023-03-01T00:00:00Z"},
		{"UTC", "2024-06-10 12:00", "we swam this weekend", "2024-06-08T00:00:00Z", "2024-06-10T00:00:00Z"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, err := time.ParseInLocation("2006-01-02 15:04", c.now, zone)
		if err != nil {
			t.Fatal(err)
		}
		got := Find(c.text, now)
		if len(got) != 1 || got[0].From.Format(time.RFC3339) != c.from || got[0].To.Format(time.RFC3339) != c.to {
			t.Errorf("%q at %s: got %v, want %s to %s", c.text, now, got, c.from, c.to)
		}
	}
}

func TestFormattedDatesAreReadBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		now := wednesday.AddDate(0, 0, rng.IntN(4000))
		then := now.AddDate(0, 0, -rng.IntN(365))
		for _, layout := range []string{
			time.DateOnly, time.RFC3339, "2 January 2006", "Mon, Jan 2, 2006", "02-Jan-2006", "2006年1月2日",
			"we went on 2 Jan", "it was January 2",
		} {
			text := then.Format(layout)
			if got := Find(text, now); len(got) != 1 || then.Before(got[0].From) || got[0].To.Sub(got[0].From) != day ||
				!then.Before(got[0].To) {
				t.Fatalf("%q at %s: got %s", text, now, describe(text, got))
			}
		}
	}
}

func checkMentions(t *testing.T, text string) {
	t.Helper()
	var last Mention
	for _, m := range Find(text, wednesday) {
		secondReading := m.Start == last.Start && m.End == last.End
		if m.Start < last.End && !secondReading || m.End <= m.Start || m.End > len(text) ||
			!m.From.Before(m.To) || m.From.Year() < 2 {
			t.Fatalf("%q: %v follows %v", text, m, last)
		}
		last = m
	}
}

func TestRandomText(t *testing.T) {
	pieces := strings.Fields(`the of in on last next this past first 2nd 31st 3 30 999 2023 a few two May feb Friday sat
		summer day week weekend month years hours half before after from now ago early end today night was will - / . , 年 月 日 昨天`)
	rng := rand.New(rand.NewPCG(2, 2))
	for range 100000 {
		var text strings.Builder
		for range rng.IntN(9) {
			text.WriteString(pieces[rng.IntN(len(pieces))] + " "[:min(rng.IntN(5), 1)])
		}
		checkMentions(t, text.String())
	}
}

func FuzzFind(f *testing.F) {
	f.Add("the week before the 3rd of May, 2023 and 01/02/24, 2024年5月3日明天")
	f.Add("a few days after the last Friday of next month, 29 Feb, avant-hier")
	f.Fuzz(checkMentions)
}

const undated = "I finally went to the vet with Bailey in a taxi, and she said that he's allergic to bees, so we bought 2 pens."

func TestNoMentionNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Find(undated+" I may march 3 miles at last", wednesday) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkFind(b *testing.B) {
	for _, when := range []string{"in a taxi", "yesterday", "on 3 May"} {
		text := strings.Replace(undated, "in a taxi", when, 1)
		b.Run(when, func(b *testing.B) {
			for b.Loop() {
				Find(text, wednesday)
			}
		})
	}
}

func BenchmarkFind4MiB(b *testing.B) {
	for _, piece := range []string{undated, "a", "1", "1/", "Friday ", "day after ", "end of ", "昨天", "1月"} {
		text := strings.Repeat(piece, 4<<20/len(piece))
		b.Run(text[:6], func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text, wednesday)
			}
		})
	}
}
