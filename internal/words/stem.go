package words

import (
	"strings"
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
)

const (
	// maxStemmed is the length in bytes beyond which a run of letters is no
	// English word, and is kept as it is.
	maxStemmed = 48
	// memoSlots holds a working vocabulary with few collisions, in 1 MiB that
	// is not touched until it is used.
	memoSlots = 1 << 16
)

// memo remembers recent words, since the stemmer is slow and allocates.
//
// A slot is two words written without a lock. check is the spelling's hash
// XOR the stem's, so halves from different writers fail the comparison and count
// as a miss. The low bits of the spelling's hash choose the slot, which leaves
// their place in check free for the role.
var memo [memoSlots]struct{ check, stem atomic.Uint64 }

// lookUp returns the hash of a lower-case word's stem, and the word's role.
func lookUp(word []byte) (uint64, role) {
	key := xxhash.Sum64(word)
	if len(word) > maxStemmed {
		return key, content
	}
	slot := &memo[key%memoSlots]
	key -= key % memoSlots
	hash := slot.stem.Load()
	if rest := slot.check.Load() ^ hash ^ key; rest <= uint64(twofold) {
		return hash, role(rest)
	}
	spelling := string(word)
	r := roleOf(spelling)
	if r == content {
		spelling = stem(spelling)
	}
	hash = xxhash.Sum64String(spelling)
	slot.stem.Store(hash)
	slot.check.Store(key ^ hash ^ uint64(r))
	return hash, r
}

func stem(word string) string {
	if !isASCII(word) {
		return word
	}
	// The plural of an irregular form follows it: "thoughts" finds "thought".
	for _, form := range [...]string{word, strings.TrimSuffix(word, "s")} {
		if base := baseOf(form); base != "" {
			word = base
			break
		}
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
