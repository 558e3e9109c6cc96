package cortext

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/media"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/transcript"
	"github.com/cortext/cortext/store"
)

// A perception is what a model makes of some media.
type perception struct {
	models.Hearing      // of a recording
	skipped        bool // some of which could not be decoded
	modality       string
	vector         []float32
	percept        *store.Percept
}

// examine opens media and perceives them.
func (e *Engine) examine(ctx context.Context, m *Media, from source) (perception, error) {
	if !m.perceptible() {
		return perception{}, memory.Invalid("an attached file can only be stored")
	}
	s, err := e.open(m)
	if err != nil {
		return perception{}, err
	}
	defer s.close()
	return e.perceive(ctx, s, from)
}

func (e *Engine) perceive(ctx context.Context, s *specimen, from source) (p perception, err error) {
	if s.attached {
		return p, nil
	}
	pinned, err := e.pinned(ctx, s.modality)
	if err != nil {
		return p, err
	}
	if s.modality == Image {
		p, err = e.look(ctx, s, from, pinned)
	} else {
		p, err = e.listen(ctx, s, from, pinned)
	}
	p.modality = s.modality
	return p, s.blame(err)
}

// look decodes the picture first, so that a bad one costs no download.
func (e *Engine) look(ctx context.Context, s *specimen, from source, pinned store.Model) (p perception, err error) {
	picture, err := s.picture(ctx)
	if err != nil {
		return p, err
	}
	model, err := e.shelf.viewer(ctx, from, pinned)
	if err != nil {
		return p, err
	}
	p.vector, err = model.Picture(ctx, media.Square(picture, models.PictureSide))
	p.percept = store.PerceptOf(hub.Pictures, model.Fingerprint(), memory.Quantize(p.vector))
	return p, err
}

// listen transcribes a recording. Sounds compare only within one model, so if
// the store has pinned another than the one that transcribes, that hears it too.
func (e *Engine) listen(ctx context.Context, s *specimen, from source, pinned store.Model) (p perception, err error) {
	name := e.speechModel(pinned)
	model, err := e.shelf.listener(ctx, name, from, pinned)
	if err != nil {
		return p, err
	}
	err = s.play(ctx, func(r media.SampleReader) (err error) {
		p.Hearing, err = model.Hear(ctx, r)
		p.skipped = r.Skipped()
		return err
	})
	if err != nil {
		return p, err
	}
	if p.vector = p.Sound; pinned.Name != "" && pinned.Name != name {
		name = pinned.Name
		if model, err = e.shelf.listener(ctx, name, from, pinned); err != nil {
			return p, err
		}
		err = s.play(ctx, func(r media.SampleReader) (err error) {
			p.vector, err = model.Sound(ctx, r)
			return err
		})
	}
	p.percept = store.PerceptOf(name, model.Fingerprint(), memory.Quantize(p.vector))
	return p, err
}

// play streams a recording from its start to a consumer.
func (s *specimen) play(ctx context.Context, to func(media.SampleReader) error) error {
	samples, err := s.samples(ctx)
	if err != nil {
		return err
	}
	defer samples.Close()
	return to(samples)
}

// eachWindow hands a recording to visit, up to half a minute at a time, until that returns an error.
func (s *specimen) eachWindow(ctx context.Context, visit func([]float32) error) error {
	return s.play(ctx, func(r media.SampleReader) error { return transcript.Windows(r, visit) })
}

// transcript returns a caption followed by what was said, and where each sentence of that lies.
func (p *perception) transcript(caption string) (string, []Span) {
	var text strings.Builder
	var cues []Span
	text.WriteString(caption)
	for i, s := range p.Segments {
		if i > 0 {
			text.WriteByte(' ')
		} else if caption != "" {
			text.WriteByte('\n')
		}
		start := text.Len()
		text.WriteString(s.Text)
		cues = append(cues, Span{Start: start, End: text.Len(), From: seconds(s.From), To: seconds(s.To)})
	}
	return text.String(), cues
}

func seconds(d time.Duration) float64 { return math.Round(100*d.Seconds()) / 100 }

// inform puts the perception in a record, whose text so far is its caption.
func (p *perception) inform(r *store.Record) error {
	for i := 0; r.Media.Captured && i < len(p.Segments); i++ {
		p.Segments[i].Text = Redact(p.Segments[i].Text)
	}
	r.Media.Captured = false
	r.Text, r.Media.Cues = p.transcript(r.Text)
	r.Media.Seconds, r.Media.Pending, r.Percept = seconds(p.Duration), false, p.percept
	if r.Spoken() {
		if r.Media.Language = p.Language; !r.Media.Kept() {
			r.Percept = nil // "only the transcript" leaves out the sound of the voice too
		}
	}
	if len(r.Text) > MaxTextBytes {
		return memory.Invalid("the transcript has %d bytes, and the limit is %d", len(r.Text), MaxTextBytes)
	}
	return nil
}

const pendingWarning = "stored, but found only by its caption until consolidate runs"

// behold fills in a draft from its media. If their model cannot be had, it is
// left pending, provided that its own original is kept for a later pass to read.
func (e *Engine) behold(ctx context.Context, d *draft) (p perception, err error) {
	s := d.specimen
	if d.Modality = s.modality; d.Time.IsZero() {
		if d.Time = media.SetClock(s.time); !d.Time.Equal(s.time) {
			d.MarkUndated()
		}
	}
	if d.Media, d.original, err = s.attach(); err != nil {
		return p, s.blame(err)
	}
	d.Media.Captured = d.captured && s.modality == Audio
	if err := admitTime(&d.Time); err != nil {
		return p, s.blame(err)
	}
	if p, err = e.perceive(ctx, s, fromHub); err == nil {
		if p.skipped {
			d.receipt.Warning = "stored, but a part of the recording is damaged, so words may be missing"
		}
		return p, s.blame(p.inform(&d.Record))
	}
	if !errors.Is(err, ErrNoModel) || s.original != nil {
		return p, err
	}
	d.Media.Pending = true
	d.receipt.Warning = fault.Warning(ctx, pendingWarning, err)
	if s.modality == Image {
		return p, nil
	}
	err = s.eachWindow(ctx, func([]float32) error { return nil }) // nothing has tried to decode it yet
	return p, s.blame(err)
}

// complete perceives a pending memory from its original.
func (e *Engine) complete(ctx context.Context, id int64) error {
	var r store.Record
	err := e.store.View(ctx, func(tx *store.Tx) error {
		m, err := one(tx, memory.Selection{}, id)
		if err == nil {
			r.Memory = *m
		}
		return err
	})
	if err != nil {
		return err
	}
	original, err := newScratch(e.spool, func(w io.Writer) error { return e.store.Copy(ctx, w, r.Media.SHA256) })
	if err != nil {
		return err
	}
	defer original.close()
	p, err := e.examine(ctx, original.media(), fromHub)
	if err == nil && p.modality != r.Modality {
		err = memory.Invalid("its original is not of the modality %q", r.Modality)
	}
	if err != nil {
		return err
	}
	if err := p.inform(&r); err != nil {
		return err
	}
	enc, err := e.encoder(ctx)
	if err != nil {
		return err
	}
	passages, err := enc.passages(ctx, []string{r.Text})
	if err != nil {
		return err
	}
	return e.store.In(r.Scope).Update(ctx, func(tx *store.Tx) error {
		if fits, err := tx.Fits(r.Modality, r.Percept); err != nil || !fits {
			return err // another model was pinned meanwhile, which the next pass uses
		}
		if err := enc.pin(tx); err != nil {
			return err
		}
		if err := tx.Complete(&r, passages[0]); err != nil {
			return err
		}
		return tx.AddMentions(mentionsOf(tx, r.Memory)) // a pass may have been by when it had no transcript
	})
}
