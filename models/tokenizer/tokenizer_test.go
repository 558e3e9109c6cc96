package tokenizer

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
)

var textTable = sync.OnceValues(func() ([]byte, error) { return realTable(hub.Text) })

func realTable(name string) ([]byte, error) {
	cache, err := hub.Default()
	if err != nil {
		return nil, err
	}
	path, err := cache.Fetch(context.Background(), name)
	if err != nil {
		return nil, err
	}
	f, err := gguf.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Compile(f)
}

// tableOf returns a function that compiles a file with the given metadata.
func tableOf(metadata gguf.Metadata) func() ([]byte, error) {
	return func() ([]byte, error) {
		var b bytes.Buffer
		if err := gguf.Write(&b, metadata, nil); err != nil {
			return nil, err
		}
		f, err := gguf.Parse(b.Bytes())
		if err != nil {
			return nil, err
		}
		return Compile(f)
	}
}

func load(t testing.TB, table func() ([]byte, error)) *Tokenizer {
	t.Helper()
	data, err := table()
	if err != nil {
		t.Fatal(err)
	}
	tok, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func wantIDs(t *testing.T, tok *Tokenizer, cases map[string][]int32) {
	t.Helper()
	for text, want := range cases {
		var got []int32
		for _, token := range checked(t, tok, text) {
			got = append(got, token.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+q gives %v, want %v", text, got, want)
		}
	}
}

// checked returns the tokens of text, having checked what Append promises of any text.
func checked(t *testing.T, tok *Tokenizer, text string) []Token {
	t.Helper()
	boundary := make([]bool, len(text))
	for i := range text {
		boundary[i] = true
	}
	before := Token{tok.Unknown, -1}
	tokens := tok.Append([]Token{before}, text)
	if tokens[0] != before {
		t.Errorf("%+.80q: the token already in dst became %v", text, tokens[0])
	}
	for i, token := range tokens[1:] {
		if token.ID < 0 || token.ID >= tok.Size || token.Start < tokens[i].Start || !boundary[token.Start] {
			t.Errorf("%+.80q: token %d is %v after %v", text, i, token, tokens[i])
			break
		}
	}
	return tokens[1:]
}

// The ids are from Hugging Face's tokenizers; tests/parity compares many more.
func TestTextModel(t *testing.T) {
	tok := load(t, textTable)
	if got := [...]int32{tok.CLS, tok.SEP, tok.Unknown, tok.Size}; got != [...]int32{101, 102, 100, 30522} {
		t.Errorf("CLS, SEP, Unknown and Size are %v", got)
	}
	wantIDs(t, tok, map[string][]int32{
		"":                                  {},
		"Don't re-run tokenization: $3.50!": {2123, 1005, 1056, 2128, 1011, 2448, 19204, 3989, 1024, 1002, 1017, 1012, 2753, 999},
		"Crème brûlée, İstanbul, STRAẞE":    {13675, 21382, 7987, 9307, 2063, 1010, 9960, 1010, 2358, 27807},
		"Cre\u0300me":                       {13675, 21382},
		"我去北京。ｶﾞＡ１":                         {1855, 100, 1781, 1755, 1636, 100},
		"내일 서울에":                            {1456, 30007, 29999, 30019, 30022, 1461, 30008, 29999, 30014, 30022, 29999, 30009},
		"ฉันจะไปกรุงเทพ":                     {100},
		"ok 👍🏽 ™\ufe0f 🫠🫠":                   {7929, 100, 1580, 100},
		"a\u0000b\u000bc\u00a0d\u200be\r\nf": {5925, 2139, 1042},
		"a[SEP]b [sep] <s>c <mask>":          {1037, 102, 1038, 1031, 19802, 1033, 1026, 1055, 1028, 1039, 1026, 7308, 1028},
		"ﬁne ½ a▁b":                          {1984, 2638, 1092, 100},
		"annnnn":                             {5754, 10695, 2078},
	})
}

func TestWordPieceOffsets(t *testing.T) {
	text := " Crème, \u200b北京[SEP]\xff서 tokenization"
	var got []string
	tokens := checked(t, load(t, textTable), text)
	for i, token := range tokens[1:] {
		got = append(got, text[tokens[i].Start:token.Start])
	}
	want := []string{"Cr", "ème", ", \u200b", "北", "京", "[SEP]\xff", "", "서 ", "token"}
	if !slices.Equal(got, want) {
		t.Errorf("tokens span %q, want %q", got, want)
	}
}

func TestLongestWord(t *testing.T) {
	tok := load(t, textTable)
	if tokens := checked(t, tok, strings.Repeat("é", 100)); len(tokens) < 2 {
		t.Errorf("100 letters give %v, want pieces", tokens)
	}
	wantIDs(t, tok, map[string][]int32{strings.Repeat("é", 101) + " a": {100, 1037}})
}

var fragments = []string{
	"a", "b", "the", "Über", " ", " ", "\r\n", ".", "\u0301", "北", "한", "ก", "👍🏽", "\u200d", "ﷺ", "ﬁ",
	"\x00", "\xff", "\xe2\x96", "▁", "[SEP]", "[", "<s>", "<",
}

func randomText(rng *rand.Rand) string {
	var b strings.Builder
	for range rng.IntN(30) {
		b.WriteString(fragments[rng.IntN(len(fragments))])
	}
	return b.String()
}

// testProperties checks, from several goroutines, that texts joined by white space
// give the tokens that they give apart, and that no size or kind of text is a problem.
func testProperties(t *testing.T, tok *Tokenizer) {
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			rng := rand.New(rand.NewPCG(seed, 0))
			for range 500 {
				first, second := randomText(rng)+"\n", randomText(rng)
				want := checked(t, tok, first)
				for _, token := range checked(t, tok, second) {
					want = append(want, Token{token.ID, token.Start + int32(len(first))})
				}
				if got := checked(t, tok, first+second); !slices.Equal(got, want) {
					t.Errorf("seed %d: %+q and %+q give %v together, %v apart", seed, first, second, got, want)
					return
				}
			}
		})
	}
	group.Wait()

	// Anything quadratic would not finish these.
	for _, unit := range []string{"a", "北", "\u0301", "[", "<"} {
		checked(t, tok, strings.Repeat(unit, 1<<20/len(unit)))
	}
	if tokens := checked(t, tok, strings.Repeat("北", 1000)); len(tokens) < 500 || tokens[len(tokens)-1].Start < 2990 {
		t.Errorf("offsets do not advance through text without spaces: %v", tokens)
	}
}

func TestWordPieceProperties(t *testing.T) { testProperties(t, load(t, textTable)) }
func TestUnigramProperties(t *testing.T)   { testProperties(t, load(t, tableOf(tinyUnigram()))) }

func TestAppendDoesNotAllocate(t *testing.T) {
	text := strings.Join(fragments, "")
	for _, tok := range []*Tokenizer{load(t, textTable), load(t, tableOf(tinyUnigram()))} {
		dst := tok.Append(nil, text)
		// The least of many runs, since the race detector makes pools drop things at random.
		least := 1.0
		for range 20 {
			least = min(least, testing.AllocsPerRun(1, func() { tok.Append(dst[:0], text) }))
		}
		if least != 0 {
			t.Errorf("Append allocates, Unigram = %v", tok.Unigram)
		}
	}
}

func FuzzAppend(f *testing.F) {
	wordPiece, unigram := load(f, textTable), load(f, tableOf(tinyUnigram()))
	f.Add(strings.Join(fragments, ""))
	f.Fuzz(func(t *testing.T, text string) {
		checked(t, wordPiece, text)
		checked(t, unigram, text)
	})
}

func benchmark(b *testing.B, table func() ([]byte, error)) {
	tok := load(b, table)
	for _, c := range []struct{ name, text string }{
		{"English", "The dentist moved my appointment from Tuesday to Friday at 9:30, so I can't pick up Bailey. "},
		{"Mixed", "Le café ferme à dix-huit heures. Завтра я еду в Москву. 我明天去北京。 "},
		{"4MiB", strings.Repeat("พรุ่งนี้ฉันจะไป", 4<<20/45)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			b.ReportAllocs()
			var dst []Token
			for b.Loop() {
				dst = tok.Append(dst[:0], c.text)
			}
		})
	}
	b.Run("Load", func(b *testing.B) {
		for b.Loop() {
			load(b, table)
		}
	})
}

func BenchmarkWordPiece(b *testing.B) { benchmark(b, textTable) }
