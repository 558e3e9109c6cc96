package operations

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// weightsJSON is written by tools/ranker.
//
//go:embed weights.json
var weightsJSON []byte

// A network scores a candidate: a linear term, plus one hidden layer of
// rectified units. Only differences between its scores, its logits, mean anything.
type network struct {
	Features []string `json:"features"`
	Linear   inputs   `json:"linear"`
	Hidden   []struct {
		Bias   float32 `json:"bias"`
		Output float32 `json:"output"`
		Input  inputs  `json:"input"`
	} `json:"hidden"`
}

var ranker = sync.OnceValue(func() *network {
	n := new(network)
	if err := json.Unmarshal(weightsJSON, n); err != nil {
		panic("operations: weights.json: " + err.Error()) // the file is part of the program
	}
	return n
})

func (n *network) logit(x *inputs) float32 {
	logit := x.dot(&n.Linear)
	for i := range n.Hidden {
		unit := &n.Hidden[i]
		logit += unit.Output * max(unit.Bias+x.dot(&unit.Input), 0)
	}
	return logit
}

// dot keeps four sums, so that no addition waits for the one before it.
func (x *inputs) dot(w *inputs) float32 {
	var a, b, c, d float32
	i := 0
	for ; i+4 <= len(x); i += 4 {
		a, b, c, d = a+x[i]*w[i], b+x[i+1]*w[i+1], c+x[i+2]*w[i+2], d+x[i+3]*w[i+3]
	}
	for ; i < len(x); i++ {
		a += x[i] * w[i]
	}
	return a + b + c + d
}
