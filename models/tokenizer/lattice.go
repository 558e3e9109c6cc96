package tokenizer

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"unicode/utf8"
)

const (
	scoreSize = 8
	// maxPooledWord, in bytes, keeps the buffers for one enormous word from being held for reuse.
	maxPooledWord = 1 << 16
)

// A lattice finds the most probable way to cut each word into pieces, by Viterbi's method.
type lattice struct {
	t      *Tokenizer
	tokens []Token
	word   []byte  // normalised, valid UTF-8
	starts []int32 // the offset in the text that each byte of word comes from
	best   []path  // best[i] is the best way to cover word[:i]

	rounded bool // scores are kept in float32, as SentencePiece does
}

// A path is known by its total log probability and its last piece.
type path struct {
	score  float64
	id     int32
	length int32 // of that piece in bytes; 0 until a path is found
}

var lattices = sync.Pool{New: func() any { return new(lattice) }}

// newLattice returns a lattice that appends to dst until finish.
func newLattice(t *Tokenizer, dst []Token) *lattice {
	l := lattices.Get().(*lattice)
	l.t, l.tokens = t, dst
	return l
}

func (l *lattice) finish() []Token {
	l.endWord()
	tokens := l.tokens
	l.t, l.tokens = nil, nil
	if cap(l.word) <= maxPooledWord {
		lattices.Put(l)
	}
	return tokens
}

func (l *lattice) extend(r rune, start int) {
	l.word = utf8.AppendRune(l.word, r)
	for len(l.starts) < len(l.word) {
		l.starts = append(l.starts, int32(start))
	}
}

// endWord appends the best pieces of the word and empties it.
func (l *lattice) endWord() {
	l.search()
	first := len(l.tokens)
	for end := len(l.word); end > 0; {
		p := l.best[end]
		end -= int(p.length)
		if last := len(l.tokens) - 1; p.id == l.t.Unknown && last >= first && l.tokens[last].ID == p.id {
			l.tokens = l.tokens[:last] // a run of unknown characters is one token
		}
		l.tokens = append(l.tokens, Token{p.id, l.starts[end]})
	}
	slices.Reverse(l.tokens[first:])
	l.word, l.starts = l.word[:0], l.starts[:0]
}

// search fills best. Every character can be covered alone, if only as unknown,
// so each character boundary has a path by the time that it is reached.
func (l *lattice) search() {
	t, word := l.t, l.word
	l.best = slices.Grow(l.best[:0], len(word)+1)[:len(word)+1]
	clear(l.best)
	for start := 0; start < len(word); {
		_, size := utf8.DecodeRune(word[start:])
		known := false
		for end, at := start+1, pieces; end <= len(word) && at != noNode; end++ {
			var id int32
			if at, id = t.trie.step(at, word[end-1]); id >= 0 {
				l.offer(start, end, id, math.Float64frombits(binary.LittleEndian.Uint64(t.scores[int(id)*scoreSize:])))
				known = known || end == start+size
			}
		}
		if !known {
			l.offer(start, start+size, t.Unknown, t.UnknownScore)
		}
		start += size
	}
}

// offer considers word[start:end] as a piece. On a tie the path found first stays.
func (l *lattice) offer(start, end int, id int32, score float64) {
	if score += l.best[start].score; l.rounded {
		score = float64(float32(score))
	}
	if p := &l.best[end]; p.length == 0 || score > p.score {
		*p = path{score, id, int32(end - start)}
	}
}
