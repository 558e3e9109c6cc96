package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/strs"
)

const (
	// excerptBytes is how much of a text a line shows.
	excerptBytes = 160
	// minuteLayout is how a line shows a time, in the reader's zone.
	minuteLayout = "2006-01-02 15:04"
)

// printf prints a line of results.
func (a *app) printf(format string, args ...any) {
	a.progress.clear()
	fmt.Fprintf(a.out, format+"\n", args...)
}

// printJSON prints v as a line of JSON.
func (a *app) printJSON(v any) error {
	return lines.NewEncoder(a.out).Encode(v)
}

// say prints a line that is not a result, after the results so far.
func (a *app) say(format string, args ...any) {
	a.progress.clear()
	_ = a.flush() // the last flush reports it
	fmt.Fprintf(&escaper{w: os.Stderr}, format+"\n", args...)
}

// warn says a warning, unless it is empty.
func (a *app) warn(warning string) {
	if warning != "" {
		a.say("warning: %s", warning)
	}
}

func (a *app) flush() error {
	if a.out.Buffered() > 0 && a.progress.visible() && isTerminal(os.Stdout) {
		a.progress.clear()
	}
	return a.out.Flush()
}

// printEach prints a line of JSON for each value.
func printEach[T any](a *app, values []T) error {
	for _, v := range values {
		if err := a.printJSON(v); err != nil {
			return err
		}
	}
	return nil
}

// printHits prints hits in rank order.
func (a *app) printHits(hits []cortext.Hit) {
	for i, h := range hits {
		marks, text := supersededMark(h.Memory)+mediaMark(h.Memory, h.Passage), h.Text
		if h.Passage != nil && h.Passage.Start > 0 {
			text = "... " + text[h.Passage.Start:]
		}
		if h.Count > 1 {
			marks += fmt.Sprintf("(%d copies) ", h.Count)
		}
		// Long-term memories have no salience; the field keeps the line's format.
		a.printf("  %d. [%s · rel %.2f · sal 0.00] %s%s", i+1, heading(h.Memory), h.Score, marks, excerpt(text))
		if h.Explain != nil {
			a.printExplanation(h.Explain)
		}
		for _, m := range h.Before {
			a.printf("     before: %s", memoryLine(m))
		}
		for _, m := range h.After {
			a.printf("     after:  %s", memoryLine(m))
		}
	}
}

func (a *app) printExplanation(e *cortext.Explanation) {
	a.printf("     words: %s · cosine %.2f", cmp.Or(excerpt(strings.Join(e.Words, ", ")), "none"), e.Cosine)
	for _, reason := range e.Reasons {
		a.printf("     %+.2f %s", reason.Effect, reason.Name)
	}
	if e.Rule != "" {
		a.printf("     rule: %s", e.Rule)
	}
}

func memoryLine(m cortext.Memory) string {
	return fmt.Sprintf("[%s] %s%s", heading(m), supersededMark(m)+mediaMark(m, nil), excerpt(m.Text))
}

func heading(m cortext.Memory) string {
	return fmt.Sprintf("#%d · %s · %s", m.ID, cmp.Or(strs.OneLine(m.Location()), excerpt(m.Source), "-"), m.Time.Local().Format(minuteLayout))
}

func supersededMark(m cortext.Memory) string {
	if m.SupersededBy == 0 {
		return ""
	}
	return fmt.Sprintf("(superseded by #%d) ", m.SupersededBy)
}

// excerpt returns the start of text on one line.
func excerpt(text string) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		if line.WriteString(word); line.Len() > excerptBytes {
			return strs.Prefix(line.String(), excerptBytes) + "..."
		}
	}
	return line.String()
}

// counted returns "1 memory" or "2 memories".
func counted[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func memories[N int | int64](n N) string { return counted(n, "memory", "memories") }

// idList returns "#1, #2", and counts any beyond the first few dozen. JSON has them all.
func idList(ids []int64) string {
	const most = 50
	var names []string
	for _, id := range ids[:min(len(ids), most)] {
		names = append(names, fmt.Sprint("#", id))
	}
	if len(ids) > most {
		names = append(names, fmt.Sprintf("and %d more", len(ids)-most))
	}
	return strings.Join(names, ", ")
}

// size returns a number of bytes as people read it.
func size(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}
