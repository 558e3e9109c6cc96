package cortext

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// admit checks all of a line but its payload, and removes its private parts.
func (x *exported) admit() error {
	if x.UID == "" || x.Time.IsZero() {
		return memory.Invalid("the line has no uid or no time, so it is not from an export; new notes go to remember")
	}
	x.Modality = cmp.Or(x.Modality, Text)
	written := x.Text
	_, err := store.ParseUID(x.UID)
	for _, edge := range x.Edges {
		err = cmp.Or(err, edge.validate())
	}
	for _, link := range x.Links {
		err = cmp.Or(err, link.validate())
	}
	if !(-1 <= x.Use.Strength && x.Use.Strength <= 1) {
		return memory.Invalid("the strength of a use must be from -1 to 1")
	}
	if err := cmp.Or(err, x.validateMedia(), x.Vectors.validate(written), admit(&x.Memory, x.Modality != Text), admitTime(&x.Claimed), admitTime(&x.Restated)); err != nil {
		return err
	}
	if x.Spoken() && x.Text != written {
		return memory.Invalid("a transcript cannot have a private part")
	}
	if x.Text != written {
		x.Vectors = nil
	}
	return nil
}

func (x *exported) validatePayload() error {
	a, sum := cmp.Or(x.Media, new(Attachment)), sha256.Sum256(x.Payload)
	if a.Bytes != int64(len(x.Payload)) || a.Kept() && a.SHA256 != hex.EncodeToString(sum[:]) {
		return errPayload
	}
	return nil
}

var errPayload = memory.Invalid("the payload does not have the size and the SHA-256 that its media give")

// validateMedia checks that a line's modality, attachment and percept agree.
func (x *exported) validateMedia() error {
	a := x.Media
	switch {
	case x.Modality == Text && a == nil && x.Payload == nil && x.Percept == nil:
		return nil
	case x.Modality != Image && x.Modality != Audio && (x.Modality != Text || x.Percept != nil) || a == nil:
		return memory.Invalid("the modality must be %q, or else %q or %q with media", Text, Image, Audio)
	case len(a.SHA256) != hex.EncodedLen(sha256.Size):
		return errPayload
	case x.Percept != nil && (!hub.Known(x.Percept.Name) || x.Percept.Dimensions != len(x.Percept.Code) || !x.Percept.Usable()):
		return memory.Invalid("the percept is not one of a known model")
	case slices.ContainsFunc(a.Cues, func(c Span) bool { return c.Start < 0 || c.End < c.Start || len(x.Text) < c.End }):
		return memory.Invalid("a cue lies outside the text")
	}
	if a.Pending = x.Percept == nil && a.Kept() && !x.Spoken() && x.Modality != Text; !a.Kept() {
		return nil
	}
	return admitMIME(a.MIME)
}

func (x exportedEdge) validate() error {
	if !slices.Contains([]memory.Origin{memory.ByKey, memory.ByCaller, memory.ByJudge}, x.Origin) || x.Confidence < 0 || x.Confidence > 1 {
		return memory.Invalid(`an edge needs the origin "key", "caller" or "judge", and a confidence from 0 to 1`)
	}
	_, oldErr := store.ParseUID(x.Old)
	_, newErr := store.ParseUID(x.New)
	return cmp.Or(oldErr, newErr)
}

func (x exportedLink) validate() error {
	if x.Kind != memory.Anchor && x.Kind != memory.Reinforcement {
		return memory.Invalid("a link needs the kind %q or %q", memory.Anchor, memory.Reinforcement)
	}
	_, err := store.ParseUID(x.From)
	return err
}
