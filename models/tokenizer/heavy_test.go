//go:build heavy

package tokenizer

import (
	"sync"
	"testing"

	"github.com/cortext/cortext/models/hub"
)

var multilingualTable = sync.OnceValues(func() ([]byte, error) { return realTable(hub.Multilingual) })

// The ids are from Hugging Face's tokenizers; tests/parity compares many more.
func TestMultilingualModel(t *testing.T) {
	tok := load(t, multilingualTable)
	if got := [...]int32{tok.CLS, tok.SEP, tok.Unknown, tok.Size}; got != [...]int32{0, 2, 3, 250002} {
		t.Errorf("CLS, SEP, Unknown and Size are %v", got)
	}
	wantIDs(t, tok, map[string][]int32{
		"":                                  {},
		"Don't re-run tokenization: $3.50!": {7650, 25, 18, 456, 9, 16428, 47, 1098, 47691, 12, 124459, 5, 2525, 38},
		"Crème brûlée, İstanbul, STRAẞE":    {41802, 23846, 5491, 83555, 4170, 4, 10621, 4, 6, 59020, 3, 647},
		"Cre\u0300me":                       {41802, 23846},
		"我去北京。ｶﾞＡ１":                         {6, 125753, 8732, 30, 10045, 246514, 284, 418},
		"내일 서울에":                            {5920, 1599, 20899, 480},
		"ฉันจะไปกรุงเทพ":                     {59334, 132452, 112119},
		"ok 👍🏽 ™\ufe0f 🫠🫠":                   {3664, 6, 118280, 245164, 50523, 15755, 6, 3},
		"a\u0000b\u000bc\u00a0d\u200be\r\nf": {10, 3, 65037, 104, 28, 1238},
		"a[SEP]b [sep] <s>c <mask>":          {10, 1065, 294, 21290, 268, 275, 378, 70637, 268, 0, 501, 250001},
		"ﬁne ½ a▁b":                          {5885, 78660, 10, 876},
		"annnnn":                             {3398, 10713, 19},
	})
}

func TestMultilingualProperties(t *testing.T) { testProperties(t, load(t, multilingualTable)) }

func BenchmarkUnigram(b *testing.B) { benchmark(b, multilingualTable) }
