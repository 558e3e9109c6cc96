package cortext

import (
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// exportedVectors are those of a memory's text. They spare a store with the same model the encoding.
type exportedVectors struct {
	store.Model
	Passages []exportedPassage `json:"passages"`
}

// maxPassages is more than the longest text has, and what the store can number.
const maxPassages = 1 << 20

// An exportedPassage begins where the one before it ends.
type exportedPassage struct {
	End  int    `json:"end"`
	Code []byte `json:"vector"`
}

// addVectors gives a line the vectors of its memory, which must be stored.
func (x *exported) addVectors(tx *store.Tx) error {
	passages, err := tx.Passages(x.ID)
	x.Vectors = &exportedVectors{Model: tx.Model()}
	for _, p := range passages {
		x.Vectors.Passages = append(x.Vectors.Passages, exportedPassage{p.End, index.Cast[byte](p.Vector.Code)})
	}
	return err
}

// validate checks that the vectors, if there are any, cover a text and that the kernels can compare them.
func (v *exportedVectors) validate(text string) error {
	if v == nil {
		return nil
	}
	start := 0
	for _, p := range v.Passages {
		if p.End < start || len(p.Code) != v.Dimensions || !(&store.Percept{Model: v.Model, Code: p.Code}).Usable() {
			return memory.Invalid("a vector does not fit its model, or is out of order")
		}
		start = p.End
	}
	if len(v.Passages) == 0 || len(v.Passages) > maxPassages || start != len(text) {
		return memory.Invalid("the vectors do not cover the text")
	}
	return nil
}

func (v *exportedVectors) passages() []memory.Passage {
	all, start := make([]memory.Passage, len(v.Passages)), 0
	for i, p := range v.Passages {
		all[i], start = memory.Passage{Start: start, End: p.End, Vector: index.VectorOf(index.Cast[int8](p.Code))}, p.End
	}
	return all
}
