package cortext

import (
	"context"
	"time"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/llm"
)

// An LLM is an OpenAI-compatible or Anthropic endpoint: its URL and Model, and
// if need be its API, a KeyFile or KeyVariable, and a Timeout. The zero value is off.
type LLM = llm.Endpoint

// sourceOf returns a memory as the LLM is to see it, with said in place of its text.
func sourceOf(m *Memory, said string) llm.Source {
	s := llm.Source{ID: m.ID, Date: m.Time.Format(time.DateOnly), Speaker: m.Speaker, Text: said}
	if m.Overheard {
		s.Remark = "overheard"
	} else if m.SupersededBy != 0 {
		s.Remark = "partly outdated"
	}
	return s
}

// word has the LLM do a task with some memories. If there are no lines, the
// caller keeps to the memories' own words, and passes on the warning, which is
// empty if no LLM is set. It is slow, so no transaction may be open.
func (e *Engine) word(ctx context.Context, task, subject string, sources []llm.Source) (lines []llm.Line, warning string) {
	if !e.options.LLM.On() || len(sources) == 0 {
		return nil, ""
	}
	lines, err := e.options.LLM.Word(ctx, task, subject, sources)
	if err != nil {
		return nil, fault.Warning(ctx, "these are the memories' own words, because the LLM failed", err)
	}
	return lines, ""
}
