// Evaluate measures the whole revision judge, from cosine to verdict, at a range of thresholds.
//
// It reads JSON Lines from standard input. A line {"label", "old", "new"} is a pair, which should get an edge unless
// its label is "compatible"; each side is a string, or an object with "text". A line {"turns": [{"speaker", "text"}]}
// is a conversation, in which each turn is set against the nearest earlier turns of its speaker.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/operations"
)

// neighbours is the number of earlier turns that a turn is set against.
const neighbours = 4

// A side is the text of one half of a pair.
type side string

func (s *side) UnmarshalJSON(data []byte) error {
	var object struct{ Text string }
	err := json.Unmarshal(data, &object.Text)
	if err != nil {
		err = json.Unmarshal(data, &object)
	}
	*s = side(object.Text)
	return err
}

type line struct {
	Label    string
	Old, New side
	Turns    []struct{ Speaker, Text string }
}

// An outcome is what one write came to.
type outcome struct {
	passes      int     // of the judge
	probability float32 // the highest
}

type pipeline struct {
	encoder *models.Encoder
	judge   *models.Judge
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	p, err := open(ctx)
	if err != nil {
		return err
	}
	groups := map[string][]outcome{}
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var l line
		if err := input.Decode(&l); err != nil {
			return err
		}
		for group, texts := range histories(l) {
			outcomes, err := p.replay(ctx, texts)
			if err != nil {
				return err
			}
			groups[group] = append(groups[group], outcomes...)
		}
	}
	report(groups)
	return nil
}

func open(ctx context.Context) (p pipeline, err error) {
	cache, err := hub.Default()
	if err != nil {
		return p, err
	}
	path, err := cache.Fetch(ctx, hub.Text)
	if err != nil {
		return p, err
	}
	if p.encoder, err = models.OpenEncoder(ctx, cache, path, 0); err != nil {
		return p, err
	}
	p.judge, err = models.OpenJudge(ctx, cache, 0)
	return p, err
}

// histories yields the runs of texts in a line, each with the name of the group that it is counted in.
func histories(l line) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		if l.Turns == nil {
			group := l.Label
			if group == "update" || group == "retraction" {
				group = "revision"
			}
			yield(group, []string{string(l.Old), string(l.New)})
			return
		}
		bySpeaker := map[string][]string{}
		for _, turn := range l.Turns {
			bySpeaker[turn.Speaker] = append(bySpeaker[turn.Speaker], turn.Text)
		}
		for speaker, texts := range bySpeaker {
			group := "people's turns"
			if speaker == "assistant" {
				group = "assistant's turns"
			}
			if !yield(group, texts) {
				return
			}
		}
	}
}

// replay returns the outcome of writing each text but the first.
func (p pipeline) replay(ctx context.Context, texts []string) ([]outcome, error) {
	passages, err := p.encoder.Encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	var outcomes []outcome
	for i := 1; i < len(texts); i++ {
		earlier, cosines := make([]int, i), make([]float32, i)
		for j := range i {
			earlier[j], cosines[j] = j, bestCosine(passages[i], passages[j])
		}
		slices.SortStableFunc(earlier, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
		var pairs [][2]string
		for _, j := range earlier[:min(i, neighbours)] {
			pairs = append(pairs, operations.Comparisons(texts[j], texts[i], cosines[j])...)
		}
		probabilities, err := p.judge.Revises(ctx, pairs)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome{len(pairs), slices.Max(append(probabilities, 0))})
	}
	return outcomes, nil
}

func bestCosine(as, bs []models.Passage) float32 {
	best := float32(-1)
	for _, a := range as {
		for _, b := range bs {
			var cosine float32
			for i, value := range a.Vector {
				cosine += value * b.Vector[i]
			}
			best = max(best, cosine)
		}
	}
	return best
}

// report prints, for each group, the share of writes that reach the judge and that make an edge at each threshold.
func report(groups map[string][]outcome) {
	thresholds := []float32{0.5, 0.6, 0.7, 0.8, 0.9, 0.95, operations.RevisionThreshold}
	fmt.Printf("%-18s %6s %6s %6s", "", "writes", "judged", "passes")
	for _, threshold := range thresholds {
		fmt.Printf(" %6.2f", threshold)
	}
	fmt.Println(" (in use)")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		mean := func(value func(outcome) int) float64 {
			sum := 0
			for _, o := range groups[name] {
				sum += value(o)
			}
			return float64(sum) / float64(len(groups[name]))
		}
		fmt.Printf("%-18s %6d %5.1f%% %6.2f", name, len(groups[name]),
			100*mean(func(o outcome) int { return min(o.passes, 1) }), mean(func(o outcome) int { return o.passes }))
		for _, threshold := range thresholds {
			fmt.Printf(" %5.1f%%", 100*mean(func(o outcome) int {
				if o.probability >= threshold {
					return 1
				}
				return 0
			}))
		}
		fmt.Println()
	}
}
