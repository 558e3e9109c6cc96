package csrc

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const bankWidth = 2 * BankHead

// throughBank lets every token attend to all of them.
func throughBank(b *Bank, qkv []float32) []float32 {
	out := make([]float32, len(qkv)/3)
	b.Fill(qkv, bankWidth, 3*bankWidth)
	b.Attend(out, qkv)
	return out
}

func TestBankMatchesReference(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		var bank Bank
		for _, tokens := range []int{196, 1, 2, 7, 16, 17, 33, 64, 65, 130} {
			qkv := randomFloats(rng, 3*tokens*bankWidth, 1)
			// An offset that all keys or values share must cost no precision.
			offsets := randomFloats(rng, 2*bankWidth, 20)
			for row := range slices.Chunk(qkv, 3*bankWidth) {
				for j, offset := range offsets {
					row[bankWidth+j] += offset
				}
			}
			got, squares := throughBank(&bank, qkv), 0.0
			for i, want := range plainAttention(qkv, bankWidth, BankHead) {
				expectNear(t, "value", got[i], want, 0.06)
				squares += math.Pow(float64(got[i])-want, 2)
			}
			expectNear(t, "root mean square error", float32(math.Sqrt(squares/float64(len(got)))), 0, 0.01)

			query, alone := rng.IntN(tokens), make([]float32, bankWidth)
			bank.Attend(alone, qkv[3*query*bankWidth:][:bankWidth])
			if !slices.Equal(alone, got[query*bankWidth:][:bankWidth]) {
				t.Errorf("query %d of %d differs when it attends alone", query, tokens)
			}
		}
	})
}

// The first token draws a thousand times the weight of each of a thousand others, and so only half of all.
func TestBankKeepsManySmallWeights(t *testing.T) {
	eachSet(t, func(t *testing.T, _ *rand.Rand) {
		rows, query, got := make([]float32, 1001*2*BankHead), make([]float32, BankHead), make([]float32, BankHead)
		query[0], rows[0], rows[BankHead] = 8, float32(math.Log(1000)), 1
		var bank Bank
		bank.Fill(rows, BankHead, 2*BankHead)
		bank.Attend(got, query)
		expectNear(t, "share of the first token", got[0], 0.5, 0.02)
	})
}

// With every number at the end of its range, a sum that saturated would make the keys look alike.
func TestBankDoesNotSaturate(t *testing.T) {
	eachSet(t, func(t *testing.T, _ *rand.Rand) {
		qkv := slices.Repeat([]float32{0.3}, 8*3*bankWidth)
		for i := range len(qkv) / 2 {
			qkv[i] = -0.3
		}
		got := throughBank(new(Bank), qkv)
		for i, want := range plainAttention(qkv, bankWidth, BankHead) {
			expectNear(t, "value", got[i], want, 0.005)
		}
	})
}

func BenchmarkAttention(b *testing.B) {
	for _, name := range Sets() {
		for _, tokens := range []int{196, 1500} {
			qkv := randomFloats(rand.New(rand.NewPCG(1, 2)), 3*tokens*bankWidth, 1)
			var scratch Scratch
			var bank Bank
			out := make([]float32, tokens*bankWidth)
			for kind, attend := range map[string]func(){
				"float": func() { scratch.Attend(out, qkv, bankWidth, BankHead) },
				"bank":  func() { bank.Fill(qkv, bankWidth, 3*bankWidth); bank.Attend(out, qkv) },
			} {
				b.Run(fmt.Sprint(name, "/", tokens, "/", kind), func(b *testing.B) {
					use(b, name)
					for b.Loop() {
						attend()
					}
				})
			}
		}
	}
}
