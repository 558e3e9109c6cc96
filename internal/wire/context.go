package wire

import (
	"cmp"
	"context"

	"github.com/cortext/cortext/cortext"
)

// A Prompt is the request of context.
type Prompt struct {
	cortext.Prompt
	Time       Time `json:"time,omitzero"`
	AsOf       Time `json:"as_of,omitzero"`
	Since      Time `json:"since,omitzero"`
	Until      Time `json:"until,omitzero"`
	KnownSince Time `json:"known_since,omitzero"`
}

func (p *Prompt) settle(m Message) error {
	p.Time.into(&p.Prompt.Time)
	p.AsOf.into(&p.Prompt.AsOf)
	p.Since.into(&p.Prompt.Since)
	p.Until.into(&p.Prompt.Until)
	p.KnownSince.into(&p.Prompt.KnownSince)
	return refuseEmpty(m.JSON)
}

// DecodePrompt reads a request of context. Its fields replace those of defaults whole.
func DecodePrompt(m Message, defaults cortext.Prompt) (cortext.Prompt, error) {
	p := Prompt{Prompt: defaults}
	p.MinScore, p.KnownIDs = nil, nil // decoding would write through them
	err := decodeOver(m, &p, &p.Tags, &p.Meta)
	if p.MinScore = cmp.Or(p.MinScore, defaults.MinScore); p.KnownIDs == nil {
		p.KnownIDs = defaults.KnownIDs
	}
	return p.Prompt, err
}

func contextFor(ctx context.Context, e *cortext.Engine, p *Prompt) (cortext.Block, error) {
	return e.Context(ctx, p.Prompt)
}
