package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/tokenizer"
)

const (
	// statementTokens is how much of a statement the judge reads, as in training. Two of them and their three marks
	// fit one batch.
	statementTokens = 62
	// statementBytes is more than that many tokens of English cover, and spares tokenising the rest.
	statementBytes = 32 * statementTokens
)

// The token types that the judge was trained with. Marking the tokens that both statements hold spares a small network
// from having to find them, and leaves it to weigh those that differ.
const (
	typeOlder  = 0
	typeNewer  = 1
	typeShared = 2 // added to either
	judgeTypes = 4
)

// A Judge says whether a newer statement makes an older one outdated. It is safe for concurrent use.
type Judge struct {
	network *bert
	threads int
	// The log odds of a revision are a linear function of the first token's final state.
	weights []float32
	bias    float32

	guard
}

// OpenJudge opens the revision judge, fetching it if the cache lacks it. One call to Revises uses at most the given
// number of threads, or every core if that is 0.
func OpenJudge(ctx context.Context, cache hub.Cache, threads int) (*Judge, error) {
	threads, err := usableThreads(threads)
	if err != nil {
		return nil, err
	}
	path, err := cache.Fetch(ctx, hub.Judge)
	if err != nil {
		return nil, err
	}
	n := new(bert)
	if err := open(ctx, n, cache, path, ""); err != nil {
		return nil, fmt.Errorf("open the judge: %w", err)
	}
	j := &Judge{network: n, threads: threads}
	if err := read(path, j.readHead); err != nil {
		return nil, errors.Join(fmt.Errorf("open the judge: %w", err), n.close())
	}
	return j, nil
}

// readHead loads the classifier, and refuses a network that was not made for Revises.
func (j *Judge) readHead(p *packer) {
	n := j.network
	if n.Types != judgeTypes || n.Positions < mostBatchTokens {
		p.fail(fmt.Errorf("network has %d token types and %d positions, want %d and at least %d",
			n.Types, n.Positions, judgeTypes, mostBatchTokens))
	}
	head := make([]float32, n.Width+1)
	p.floats("cls.output.weight", head[:n.Width], int(n.Width))
	p.floats("cls.output.bias", head[n.Width:], 1)
	j.weights, j.bias = head[:n.Width], head[n.Width]
}

// Close waits for calls to Revises to finish and releases the weights. Calling it again does nothing.
func (j *Judge) Close() error { return j.release(j.network) }

// A hearing is a pair of statements that awaits its probability.
type hearing struct {
	older, newer []tokenizer.Token
	probability  *float32
}

// Revises returns, for each pair {older, newer}, the probability that the newer statement makes the older outdated.
// It reads the first 45 words or so of each, and gives 0 unless both are English. With one kernel set, a pair's result
// does not depend on the other pairs or the number of threads.
func (j *Judge) Revises(ctx context.Context, pairs [][2]string) ([]float32, error) {
	if err := j.enter(); err != nil {
		return nil, err
	}
	defer j.leave()
	probabilities := make([]float32, len(pairs))
	var hearings []hearing
	for i, pair := range pairs {
		if older, newer := j.read(pair[0]), j.read(pair[1]); older != nil && newer != nil {
			hearings = append(hearings, hearing{older, newer, &probabilities[i]})
		}
	}
	batches := group(hearings, j.threads, func(h hearing) int { return len(h.older) + len(h.newer) + 3 })
	err := inParallel(ctx, j.threads, len(batches), func(i int, w *workspace) error {
		return j.hear(batches[i], &w.batch)
	})
	if err != nil {
		return nil, err
	}
	return probabilities, nil
}

// read returns the tokens that the judge sees of a statement, or nil if it cannot read it.
func (j *Judge) read(statement string) []tokenizer.Token {
	statement = statement[:min(len(statement), statementBytes)]
	tokens := j.network.tokenizer.Append(nil, statement)
	if len(tokens) == 0 || !isEnglish(statement, tokens) {
		return nil
	}
	return tokens[:min(len(tokens), statementTokens)]
}

// hear runs the pairs as one batch, each laid out as CLS older SEP newer SEP.
func (j *Judge) hear(hearings []hearing, b *batch) error {
	n := j.network
	add := func(statement, other []tokenizer.Token, side int32) {
		for _, token := range statement {
			if slices.ContainsFunc(other, func(t tokenizer.Token) bool { return t.ID == token.ID }) {
				b.add(token.ID, side+typeShared)
			} else {
				b.add(token.ID, side)
			}
		}
		b.add(n.tokenizer.SEP, side)
	}
	b.reset()
	for _, h := range hearings {
		b.add(n.tokenizer.CLS, typeOlder)
		add(h.older, h.newer, typeOlder)
		add(h.newer, h.older, typeNewer)
		b.endSequence()
	}
	n.forward(b)
	for i, h := range hearings {
		logOdds := float64(j.bias)
		for k, state := range n.states(b, i)[:len(j.weights)] {
			logOdds += float64(state) * float64(j.weights[k])
		}
		if math.IsNaN(logOdds) {
			return errors.New("the judge gave no number: its weights are damaged")
		}
		*h.probability = float32(1 / (1 + math.Exp(-logOdds)))
	}
	return nil
}
