package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/memory"
)

// tools are what one agent can do. None takes a scope, a speaker or a source.
type tools struct {
	loader *Loader
	Options
}

const idsSchema = `"ids": {"type": "array", "items": {"type": "integer"}, "minItems": 1, "maxItems": 10}`

// addTo describes the tools. Every word here is paid for in each of an agent's conversations.
func (t *tools) addTo(s *sdk.Server) {
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	add(s, t.loader, &t.loader.model, t.recall, &sdk.Tool{
		Name: "recall", Annotations: reads,
		Description: "Search memory by words and meaning. Returns ids, dates and previews, best first; none if nothing is relevant.",
		InputSchema: object("query", `"query": {"type": "string", "description": "A question or topic; may name a date"},
			"limit": {"type": "integer", "minimum": 1, "maximum": 20, "default": 5}`),
	})
	add(s, t.loader, &t.loader.store, t.timeline, &sdk.Tool{
		Name: "timeline", Annotations: reads,
		Description: "Preview the memories just before and after one, oldest first.",
		InputSchema: object("id", `"id": {"type": "integer"}, "around": {"type": "integer", "minimum": 1, "maximum": 10, "default": 3}`),
	})
	add(s, t.loader, &t.loader.store, t.get, &sdk.Tool{
		Name: "get", Annotations: reads,
		Description: "Read memories in full. To read on in a long one, pass its next_offset as offset.",
		InputSchema: object("ids", idsSchema+`, "offset": {"type": "integer", "minimum": 0}`),
	})
	add(s, t.loader, &t.loader.store, t.topics, &sdk.Tool{
		Name: "topics", Annotations: reads,
		Description: "List the pages on people, things and themes, or read one's current facts. The page \"profile\" has preferences, decisions and projects.",
		InputSchema: json.RawMessage(`{"type": "object", "properties": {"name": {"type": "string"}}, "additionalProperties": false}`),
	})
	if t.ReadOnly {
		return
	}
	add(s, t.loader, &t.loader.model, t.remember, &sdk.Tool{
		Name: "remember", Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
		Description: "Store one fact, decision or preference for later conversations, worded to stand alone. Secrets are redacted.",
		InputSchema: object("text", `"text": {"type": "string", "maxLength": 16000},
			"replaces": {"type": "integer", "minimum": 1, "description": "Id of an assistant's memory that this corrects"}`),
	})
	limit := " Only those stored with remember."
	if t.AllowForget {
		limit = ""
	}
	add(s, t.loader, &t.loader.store, t.forget, &sdk.Tool{
		Name: "forget", Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
		Description: "Erase memories for good." + limit,
		InputSchema: object("ids", idsSchema),
	})
}

// object returns the schema of a tool's arguments. One that is inferred from a
// Go type has no bounds, and has unions with null that some clients refuse.
func object(required, properties string) json.RawMessage {
	return fmt.Appendf(nil, `{"type": "object", "properties": {%s}, "required": [%q], "additionalProperties": false}`, properties, required)
}

// add adds a tool that needs one of the loader's tasks done, and answers with JSON.
func add[In, Out any](s *sdk.Server, l *Loader, needs *task, run func(context.Context, *cortext.Engine, In) (Out, error), tool *sdk.Tool) {
	sdk.AddTool(s, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		engine, err := l.after(ctx, needs)
		if err != nil {
			return nil, nil, veiled(ctx, err)
		}
		out, err := run(ctx, engine, in)
		if err != nil {
			return nil, nil, veiled(ctx, err)
		}
		text, err := encode(out)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, err
	})
}

// veiled returns what an agent may know of an error. What is wrong with its own request is no secret.
func veiled(ctx context.Context, err error) error {
	if errors.Is(err, cortext.ErrInvalid) || errors.Is(err, cortext.ErrNotFound) || errors.Is(err, errLoading) || !fault.Withheld(ctx, err) {
		return err
	}
	return errors.New("the server failed, and its log says why")
}

// readable selects all that the agent may see.
func (t *tools) readable() cortext.Filter { return cortext.Filter{Scope: t.Scope, Inherit: t.Inherit} }

type recallArguments struct {
	Query string `json:"query"`
	Limit int    `json:"limit"`
}

func (t *tools) recall(ctx context.Context, e *cortext.Engine, in recallArguments) (listing, error) {
	result, err := e.Recall(ctx, cortext.Query{Text: in.Query, Filter: t.readable(), Top: in.Limit, Passages: true})
	l := t.newListing()
	for _, h := range result.Hits[:min(len(result.Hits), in.Limit)] {
		l.Memories = append(l.Memories, t.preview(h.Memory, h.Passage))
	}
	l.Warning = result.Warning
	return l, err
}

type timelineArguments struct {
	ID     int64 `json:"id"`
	Around int   `json:"around"`
}

func (t *tools) timeline(ctx context.Context, e *cortext.Engine, in timelineArguments) (listing, error) {
	memories, err := e.Timeline(ctx, t.readable(), in.ID, in.Around)
	l := t.newListing()
	for _, m := range memories {
		l.Memories = append(l.Memories, t.preview(m, nil))
	}
	return l, err
}

type getArguments struct {
	IDs    []int64 `json:"ids"`
	Offset int     `json:"offset"`
}

func (t *tools) get(ctx context.Context, e *cortext.Engine, in getArguments) (listing, error) {
	l := t.newListing()
	if in.Offset > 0 && len(in.IDs) > 1 {
		return l, memory.Invalid("an offset goes with a single id")
	}
	memories, err := e.Get(ctx, t.readable(), in.IDs...)
	for _, m := range memories {
		if in.Offset > len(m.Text) {
			return l, memory.Invalid("the offset is %d, and memory %d ends at %d", in.Offset, m.ID, len(m.Text))
		}
		l.Memories = append(l.Memories, t.page(m, in.Offset, pageBytes/len(memories)))
	}
	return l, err
}

type rememberArguments struct {
	Text     string `json:"text"`
	Replaces int64  `json:"replaces"`
}

func (t *tools) remember(ctx context.Context, e *cortext.Engine, in rememberArguments) (stored, error) {
	r, err := e.Remember(ctx, cortext.Note{Text: in.Text, Scope: t.Scope, Replaces: in.Replaces, ThroughMCP: true})
	switch {
	case errors.Is(err, cortext.ErrOutranked):
		return stored{}, memory.Invalid("nothing was stored: memory %d is a person's, and only a person can replace it. Call remember "+
			"without replaces, saying what changed, and tell the user that they can correct it with: "+
			"cortext_cli remember --scope %q --replaces %[1]d TEXT", in.Replaces, t.Scope)
	case errors.Is(err, cortext.ErrNotFound):
		return stored{}, memory.Invalid("nothing was stored: memory %d is not in scope %s, where you write. Call remember without replaces", in.Replaces, t.Scope)
	case r.Private:
		return stored{}, memory.Invalid("nothing was stored: all of the text was marked private")
	}
	return stored{ID: r.ID, Supersedes: few(r.Supersedes), Warning: r.Warning}, err
}

type forgetArguments struct {
	IDs []int64 `json:"ids"`
}

func (t *tools) forget(ctx context.Context, e *cortext.Engine, in forgetArguments) (erased, error) {
	erasable, rule := cortext.Filter{Scope: t.Scope}, "is in scope "+t.Scope.String()
	if !t.AllowForget {
		erasable.Source, erasable.Speaker, rule = cortext.SourceMCP, cortext.Assistant, rule+" and was stored with the remember tool"
	}
	report, err := e.Forget(ctx, erasable, slices.Compact(slices.Sorted(slices.Values(in.IDs)))...)
	result := erased{Forgotten: report.IDs, Restored: few(report.Restored), Copies: few(report.Copies)}
	switch {
	case errors.Is(err, cortext.ErrNotErased):
		result.Warning, err = err.Error(), nil
	case errors.Is(err, cortext.ErrNotFound):
		err = fmt.Errorf("nothing was erased: %w among those you may erase, which is what %s. The user can erase others with cortext_cli forget", err, rule)
	}
	return result, err
}
