// Package packet gives a context packet the JSON form that every front end shares.
package packet

import "github.com/cortext/cortext/cortext"

// JSON is a packet as it is sent. Every key of Cortext 1.x is present, but for the embedding.
type JSON struct {
	Retrieved       []Memory `json:"retrieved_memory"`
	Working         []Memory `json:"working_memory"`
	ShouldInterrupt bool     `json:"should_interrupt"`
	Aborted         bool     `json:"interrupt_aborted"` // never: an interrupt drops nothing
	AtBoundary      bool     `json:"at_boundary"`
	BoundaryType    *string  `json:"boundary_type"`
	BoundaryScore   float64  `json:"boundary_score"`
	Consolidation   string   `json:"consolidation_state"`
	Output          Output   `json:"output"`

	Transcript string    `json:"transcript,omitempty"`
	Warning    string    `json:"warning,omitempty"`
	Embedding  []float32 `json:"embedding,omitempty"`
	Dimensions int       `json:"embedding_dimension,omitempty"`

	EncodeMS  float64 `json:"encode_ms"`
	ProcessMS float64 `json:"process_ms"`
	HydrateMS float64 `json:"hydrate_ms"`
	TotalMS   float64 `json:"total_ms"`
}

// Output says what the loop did with the signal, and where that leaves it.
type Output struct {
	Decision bool    `json:"decision"`
	Dropped  *string `json:"dropped"`
	StoredID *int64  `json:"stored_memory_id"`
	// A stored signal is a memory of its own, with its own vector, so one ID names all three.
	SignalID    *int64           `json:"stored_signal_id"`
	EmbeddingID *int64           `json:"stored_embedding_id"`
	Stored      *cortext.Receipt `json:"stored"`
	Unit        *int64           `json:"unit"`
	Anchor      *int64           `json:"anchor"`
	Evicted     []int64          `json:"evicted"`

	Focus       float64 `json:"effective_focus"`
	Sensitivity float64 `json:"effective_sensitivity"`
	Coherence   float64 `json:"coherence"`

	Filter
}

// Filter says what the test that comes before any model made of a picture or a recording.
type Filter struct {
	Evaluated bool   `json:"signal_filter_evaluated"`
	Accepted  bool   `json:"signal_filter_accepted"`
	Modality  string `json:"signal_filter_modality"`
	Reason    string `json:"signal_filter_reason"`
}

func filterOf(p cortext.Packet) Filter {
	switch {
	case p.Screened == "":
		return Filter{Accepted: true, Reason: "disabled"}
	case p.Filtered != "":
		return Filter{Evaluated: true, Modality: p.Screened, Reason: "reject"}
	}
	return Filter{Evaluated: true, Accepted: true, Modality: p.Screened, Reason: "adaptive_delta"}
}

// A Memory is a hit, with some of its fields again under the names that the
// packets of Cortext 1.x have. One in working memory scores 0.
type Memory struct {
	cortext.Hit
	SourceID  string  `json:"source_id"`
	Timestamp int64   `json:"timestamp"` // in Unix milliseconds
	Relevance float64 `json:"relevance"`
	Composite float64 `json:"composite_score"`

	Mimetype string    `json:"mimetype"`
	Content  []Content `json:"content"` // of media, empty until [JSON.AddOriginals]

	RetrievedCount int `json:"retrieved_count"`
	UsedCount      int `json:"used_count"`
}

// From returns the JSON form of a packet.
func From(p cortext.Packet) JSON {
	j := JSON{
		Retrieved: make([]Memory, len(p.Retrieved)), Working: make([]Memory, len(p.Working)),
		ShouldInterrupt: p.ShouldInterrupt, Consolidation: p.Consolidation,
		AtBoundary: p.Boundary != "", BoundaryType: orNull(p.Boundary), BoundaryScore: p.BoundaryScore,
		Output: Output{
			Dropped: orNull(p.Dropped), Stored: p.Stored, Unit: orNull(p.Unit), Anchor: orNull(p.Anchor),
			Evicted: append([]int64{}, p.Evicted...),
			Focus:   p.Effective.Focus, Sensitivity: p.Effective.Sensitivity, Coherence: p.Coherence,
			Filter: filterOf(p),
		},
		Transcript: p.Transcript, Warning: p.Warning, Embedding: p.Embedding, Dimensions: len(p.Embedding),
		EncodeMS: p.EncodeMS, ProcessMS: p.ProcessMS, HydrateMS: p.HydrateMS, TotalMS: p.TotalMS,
	}
	if p.Stored != nil {
		j.Output.Decision, j.Output.StoredID = p.Stored.ID != 0, orNull(p.Stored.ID)
		j.Output.SignalID, j.Output.EmbeddingID = j.Output.StoredID, j.Output.StoredID
	}
	for i, h := range p.Retrieved {
		j.Retrieved[i] = memoryOf(h, p.Appearances[h.ID])
	}
	for i, m := range p.Working {
		j.Working[i] = memoryOf(cortext.Hit{Memory: m}, p.Appearances[m.ID])
	}
	return j
}

// Gathering returns the empty packet of audio that is held until its utterance ends.
func Gathering(knobs cortext.Knobs) JSON {
	j := From(cortext.Packet{Effective: knobs, Consolidation: "none"})
	j.Output.Filter = Filter{Evaluated: true, Modality: cortext.Audio, Reason: "gathering"}
	return j
}

func memoryOf(h cortext.Hit, a cortext.Appearances) Memory {
	mimetype, content := contentOf(&h.Memory)
	return Memory{
		Hit: h, SourceID: h.Source, Timestamp: h.Time.UnixMilli(), Relevance: h.Score, Composite: h.Score,
		Mimetype: mimetype, Content: content, RetrievedCount: a.Retrieved, UsedCount: a.Raised,
	}
}

func orNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
