// Package packet gives a context packet the JSON form that every front end shares.
package packet

import "github.com/cortext/cortext/cortext"

// JSON is a packet as it is sent. Every key is present, but for the embedding.
type JSON struct {
	Retrieved       []Memory `json:"retrieved_memory"`
	Working         []Memory `json:"working_memory"`
	ShouldInterrupt bool     `json:"should_interrupt"`
	AtBoundary      bool     `json:"at_boundary"`
	BoundaryType    *string  `json:"boundary_type"`
	BoundaryScore   float64  `json:"boundary_score"`
	Consolidation   string   `json:"consolidation_state"`
	Output          Output   `json:"output"`

	Embedding  []float32 `json:"embedding,omitempty"`
	Dimensions int       `json:"embedding_dimension,omitempty"`

	EncodeMS  float64 `json:"encode_ms"`
	ProcessMS float64 `json:"process_ms"`
	HydrateMS float64 `json:"hydrate_ms"`
	TotalMS   float64 `json:"total_ms"`
}

// Output says what the loop did with the signal, and where that leaves it.
type Output struct {
	Decision bool             `json:"decision"`
	Dropped  *string          `json:"dropped"`
	StoredID *int64           `json:"stored_memory_id"`
	Stored   *cortext.Receipt `json:"stored"`
	Unit     *int64           `json:"unit"`
	Anchor   *int64           `json:"anchor"`
	Evicted  []int64          `json:"evicted"`

	Focus       float64 `json:"effective_focus"`
	Sensitivity float64 `json:"effective_sensitivity"`
	Coherence   float64 `json:"coherence"`
}

// A Memory is a hit, with some of its fields again under the names that the
// packets of Cortext 1.x have. One in working memory scores 0.
type Memory struct {
	cortext.Hit
	SourceID  string  `json:"source_id"`
	Timestamp int64   `json:"timestamp"` // in Unix milliseconds
	Relevance float64 `json:"relevance"`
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
		},
		Embedding: p.Embedding, Dimensions: len(p.Embedding),
		EncodeMS: p.EncodeMS, ProcessMS: p.ProcessMS, HydrateMS: p.HydrateMS, TotalMS: p.TotalMS,
	}
	if p.Stored != nil {
		j.Output.Decision, j.Output.StoredID = p.Stored.ID != 0, orNull(p.Stored.ID)
	}
	for i, h := range p.Retrieved {
		j.Retrieved[i] = memoryOf(h)
	}
	for i, m := range p.Working {
		j.Working[i] = memoryOf(cortext.Hit{Memory: m})
	}
	return j
}

func memoryOf(h cortext.Hit) Memory { return Memory{h, h.Source, h.Time.UnixMilli(), h.Score} }

func orNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
