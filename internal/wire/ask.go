package wire

import (
	"cmp"
	"context"

	"github.com/cortext/cortext/cortext"
)

// A Question is the request of ask.
type Question struct {
	cortext.Question
	MediaFields
	Time  Time `json:"time,omitzero"`
	AsOf  Time `json:"as_of,omitzero"`
	Since Time `json:"since,omitzero"`
	Until Time `json:"until,omitzero"`
}

func (q *Question) settle(m Message) error {
	q.Time.into(&q.Question.Time)
	q.AsOf.into(&q.Question.AsOf)
	q.Since.into(&q.Question.Since)
	q.Until.into(&q.Question.Until)
	return cmp.Or(refuseEmpty(m.JSON), q.attach(&q.Media, m))
}

// DecodeQuestion reads a request of ask. Its fields replace those of defaults whole.
func DecodeQuestion(m Message, defaults cortext.Question) (cortext.Question, error) {
	q := Question{Question: defaults}
	err := decodeOver(m, &q, &q.Tags, &q.Meta)
	return q.Question, err
}

func ask(ctx context.Context, e *cortext.Engine, q *Question) (cortext.Answer, error) {
	return e.Ask(ctx, q.Question)
}
