package main

// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"strings"
	"time"
	"unsafe"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/packet"
)

//export goCreate
func goCreate(config *C.cortext_config, path *C.char, objects *C.object_store) C.outcome {
	return answer(func() (any, error) {
		if path == nil {
			return nil, null("path")
		}
		o := cortext.Options{Knobs: &cortext.Knobs{
			Focus: float64(config.focus), Sensitivity: float64(config.sensitivity), Stability: float64(config.stability),
		}}
		if objects != nil {
			o.Objects = &hostObjects{store: new(*objects)}
		}
		h := &handle{unfilteredAudio: config.signal_filter_audio_enabled == 0, unfilteredImages: config.signal_filter_image_enabled == 0}
		return h.open(C.GoString(path), o)
	})
}

// textOf reads a string as 1.x did, which refused none.
func textOf(text *C.char) string { return strings.ToValidUTF8(C.GoString(text), "\uFFFD") }

// inputOf reads an input. Its samples, if it is audio, are returned too.
func inputOf(in *C.input) (_ cortext.Input, samples []float32, err error) {
	switch {
	case in.content == nil:
		return cortext.Input{}, nil, null("input")
	case in.modality == C.modality_text:
		return cortext.Input{Text: textOf((*C.char)(in.content))}, nil, nil
	case in.modality == C.modality_audio:
		samples, err = view[float32]("samples", in.content, in.samples)
		return cortext.Input{Media: cortext.Samples(samples)}, samples, err
	}
	// Sizes that are out of range are refused by the engine, before it reads a pixel.
	pixels, _ := view[byte]("pixels", in.content, C.size_t(in.width)*C.size_t(in.height)*C.size_t(in.channels))
	return cortext.Input{Media: cortext.Pixels(pixels, int(in.width), int(in.height), int(in.channels))}, nil, nil
}

// originalOf reads the media that replace an input's own original. There are no data if none is to be kept.
func originalOf(m *C.cortext_media) (data []byte, mimetype string, err error) {
	if m == nil || m.size == 0 {
		return nil, "", nil
	}
	if m.mimetype == nil {
		return nil, "", null("media's mimetype")
	}
	data, err = view[byte]("media's data", unsafe.Pointer(m.data), m.size)
	return data, C.GoString(m.mimetype), err
}

// retentions lacks Natural, which is what any other number means.
var retentions = map[C.int]cortext.Retention{
	C.CORTEXT_RETENTION_DURABLE:   cortext.Durable,
	C.CORTEXT_RETENTION_BOUNDARY:  cortext.Boundary,
	C.CORTEXT_RETENTION_EPHEMERAL: cortext.Ephemeral,
}

// signalsOf returns the signals that are due with an input: none if it is gathered, and otherwise it is the last.
func (h *handle) signalsOf(in *C.input) ([]cortext.Signal, error) {
	content, samples, err := inputOf(in)
	if err != nil {
		return nil, err
	}
	if in.source == nil {
		return nil, null("source")
	}
	original, mimetype, err := originalOf(in.media)
	if err != nil {
		return nil, err
	}
	s := cortext.Signal{
		Note:      cortext.Note{Text: content.Text, Media: content.Media, Source: textOf(in.source)},
		Retention: cortext.Natural, Embedding: bool(in.embedding),
		Unfiltered: in.modality == C.modality_audio && h.unfilteredAudio || in.modality == C.modality_image && h.unfilteredImages,
	}
	if retention, ok := retentions[in.retention]; ok {
		s.Retention = retention
	}
	switch {
	case in.modality == C.modality_audio && original == nil && s.Retention != cortext.Ephemeral:
		return h.speech.add(s, samples, !bool(in.replaced), time.Now())
	case s.Media != nil && bool(in.replaced):
		s.Media = s.Media.Keeping(original, mimetype)
	case original != nil:
		s.Media = cortext.Attached(original, mimetype)
	case s.Media == nil && s.Retention == cortext.Durable && strings.TrimSpace(s.Text) == "":
		s.Retention = cortext.Boundary // there is nothing to store, and 1.x made no error of that
	}
	if s.Retention == cortext.Durable || s.Retention == cortext.Boundary || samples != nil && s.Retention == cortext.Natural {
		return append(h.speech.finish(s.Source), s), nil
	}
	return []cortext.Signal{s}, nil
}

// pass processes signals, of which a failure stops none, and returns the packet of the last.
func (h *handle) pass(ctx context.Context, signals []cortext.Signal) (last cortext.Packet, failed error) {
	for _, s := range signals {
		var err error
		last, err = h.engine.Process(ctx, s)
		if s.Media != nil && errors.Is(err, cortext.ErrInvalid) {
			err = badArgument{err}
		}
		failed = errors.Join(failed, err)
	}
	return last, failed
}

//export goProcess
func goProcess(number C.uintptr_t, in *C.input) C.outcome {
	return with(number, func(ctx context.Context, h *handle) (any, error) {
		signals, err := h.signalsOf(in)
		if err != nil {
			return nil, err
		}
		p, err := h.pass(ctx, signals)
		switch {
		case err != nil || !bool(in.packet):
			return nil, err
		case len(signals) == 0:
			return packet.Gathering(h.knobs), nil
		}
		return h.packetOf(ctx, p), nil
	})
}

// maxPacketBytes is where the Go binding of 1.x cuts a reply short.
const maxPacketBytes = 1<<20 - 1

func (h *handle) packetOf(ctx context.Context, p cortext.Packet) packet.JSON {
	j := packet.From(p)
	j.AddOriginals(ctx, h.engine, maxPacketBytes)
	return j
}

//export goEmbed
func goEmbed(number C.uintptr_t, in *C.input) C.outcome {
	return with(number, func(ctx context.Context, h *handle) (any, error) {
		content, _, err := inputOf(in)
		if err != nil {
			return nil, err
		}
		embeddings, _ := h.engine.Embed(ctx, content)
		x := embeddings[0]
		return struct {
			Embedding []float32 `json:"embedding"`
			Dimension int       `json:"dimension"`
		}{x.Embedding, len(x.Embedding)}, x.Err
	})
}

//export goConsolidate
func goConsolidate(number C.uintptr_t, wantsPacket bool) C.outcome {
	return with(number, func(ctx context.Context, h *handle) (any, error) {
		report, err := h.engine.Consolidate(ctx, cortext.Scope{}, time.Time{})
		if err != nil || !wantsPacket {
			return nil, err
		}
		p, err := h.engine.Process(ctx, cortext.Signal{Retention: cortext.Ephemeral}) // an empty signal only reads the gauges
		p.Dropped, p.Boundary, p.BoundaryScore = "", "", 0
		p.ProcessMS, p.TotalMS = p.ProcessMS+report.TotalMS, p.TotalMS+report.TotalMS
		return struct {
			packet.JSON
			Report cortext.Consolidation `json:"consolidation"`
		}{packet.From(p), report}, err
	})
}

//export goFlush
func goFlush(number C.uintptr_t, reset bool) C.outcome {
	return with(number, func(ctx context.Context, h *handle) (any, error) {
		_, err := h.pass(ctx, h.speech.finishAll())
		if reset {
			return nil, errors.Join(err, h.engine.Reset(ctx, cortext.Scope{}))
		}
		return nil, errors.Join(err, h.engine.Flush(ctx, cortext.Scope{}))
	})
}
