package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"
)

const sentence = "I finally went to the vet with Bailey yesterday, and she said that he's allergic to bees, so we bought 2 pens."

func hashes(terms []Term) []uint64 {
	var all []uint64
	for _, term := range terms {
		all = append(all, term.Hash)
	}
	return all
}

// finds reports whether memory has every term of query.
func finds(query, memory string) bool {
	wanted, held := hashes(AppendQuery(nil, query)), hashes(Append(nil, memory))
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(h uint64) bool { return !slices.Contains(held, h) })
}

// Stored indexes hold the hashes of these spellings. A change here needs a rebuild.
func TestStoredForms(t *testing.T) {
	for text, want := range map[string]string{
		"The children's dogs went running": "the child dog go run",
		"ERR_CONN_RESET":                   "err_conn_reset err conn reset",
		"getUserById":                      "getuserbyid get user by id",
		"HTTPServers":                      "httpservers httpserver http server",
		"src/store/index.go":               "src/store/index.go src store/index.go store index.go index go",
		"E1042 v1.2.3":                     "e1042 e 1042 v1.2.3 v 1.2.3 1 2 3",
		"C++ and C#":                       "c++ c and c# c",
		"ann@example.com":                  "ann@example.com ann example.com exampl com",
		"INV-2024-0042":                    "inv-2024-0042 inv 2024 0042",
		"$1,150.50, 1,15":                  "1150.50 1150 50 1 15",
		"wait...what--no":                  "wait what no",
		"O'Brien's U.S. trip":              "obrien brien us trip",
		"東京タ":                              "東 東京 京 京タ タ",
		"":                                 "",
	} {
		var wanted []uint64
		for _, form := range strings.Fields(want) {
			wanted = append(wanted, xxhash.Sum64String(form))
		}
		if got := Append(nil, text); !slices.Equal(hashes(got), wanted) {
			t.Errorf("%q: want %s, got %v", text, want, got)
		}
	}
}

func TestSameTerms(t *testing.T) {
	for _, group := range [][]string{
		{"cafe", "CAFÉ", "cafe\u0301", "ｃａｆｅ", "ca\u200bfe", "ca\u00adfé", "cafés"},
		{"strasse", "Straße", "STRAẞE"}, {"soren", "Søren"}, {"lodz", "Łódź"}, {"aero", "Ærø"},
		{"istanbul", "İstanbul", "ıstanbul"}, {"office", "oﬃce"}, {"viet", "Việt"},
		{"οδος", "ΟΔΌΣ"}, {"елка", "Ёлка"}, {"كتب", "كَتَبَ"}, {"שלום", "שָׁלוֹם"},
		{"ガス", "ｶﾞｽ", "カ\u3099ス"}, {"한", "\u1112\u1161\u11ab"}, {"2024", "２０２４", "٢٠٢٤", "२०२४"},
		{"anna", "Anna's", "Anna’s", "ANNA'S"}, {"acme tm", "Acme™"},
		{"do not", "don't", "DON’T"}, {"can not", "can't"}, {"will not", "won't"}, {"i am", "I'm"}, {"we will", "we'll"},
		{"go", "went", "gone", "goes", "going"}, {"buy", "bought", "buying"}, {"think", "thought", "thoughts"},
		{"child", "children"}, {"leave", "left", "leaving"}, {"allergy", "allergies"},
		{"1150", "1,150"}, {"1234567", "1,234,567"}, {"14", "14th", "14TH"}, {"2 pm", "2pm", "2 p.m.", "2PM"},
		{"2:30 pm", "2:30pm"}, {"2.5 kg", "2.5kg"}, {"well known", "well-known", "well‑known"},
		{"a/b/c.go", `A\B\c.go`, "./a/b/c.go"},
	} {
		for _, text := range group[1:] {
			if !slices.Equal(hashes(Append(nil, text)), hashes(Append(nil, group[0]))) {
				t.Errorf("%q and %q have different terms", text, group[0])
			}
		}
	}
}

func TestFinds(t *testing.T) {
	for memory, queries := range map[string][]string{
		"panic at /srv/app/src/store/index.go:42:7": {"index.go", "store/index.go", "src/store/index.go", "index", "42"},
		"see pkg/__init__.py":                       {"__init__.py", "init"},
		"call db.getUserById(id)":                   {"getUserById", "getuserbyid", "db.getUserById", "user"},
		"failed: code=0x80070005.":                  {"0x80070005", "0X80070005"},
		"net::ERR_CONN_RESET":                       {"ERR_CONN_RESET", "err_conn_reset", "conn reset"},
		"https://10.0.0.1:8080/api?x=1":             {"10.0.0.1", "8080", "10.0.0.1:8080"},
		"sent INV-2024-0042.pdf to ann@example.com": {"INV-2024-0042", "ann@example.com", "example.com", "Ann"},
		"libfoo-v1.2.3 on Python 3.12":              {"v1.2.3", "1.2.3", "python 3"},
		"C/C++17, F# and my YouTube PDFs":           {"c++", "f#", "youtube", "pdf"},
		"l'hôtel":                                   {"hotel"},
		"我在北京养了一只猫":                                 {"猫", "北京", "一只猫"},
		"来週は東京タワーでiPhoneを買う":                        {"東京", "タワー", "iphone"},
		"ฉันชอบกินข้าวผัดและกลัวงู":                          {"ข้าวผัด", "งู"},
		"ຂ້ອຍມັກກິນເຂົ້າ ខ្ញុំចូលចិត្តបាយ ကျွန်တော်ထမင်းစား": {"ເຂົ້າ", "បាយ", "ထမင်း"},
		"학교에서 집을 봤다": {"학교", "집"},
	} {
		for _, query := range queries {
			if !finds(query, memory) {
				t.Errorf("%q does not find %q", query, memory)
			}
		}
	}
}

func TestKeepsApart(t *testing.T) {
	for _, pair := range [][2]string{
		{"C++", "C#"}, {"C#", "C"}, {"E1042", "E 1042"}, {"v1.2.3", "v1.3.2"}, {"3.14", "14.3"}, {"1150", "1,15 0"},
		{"getUser", "getUsers"}, {"ERR_CONN", "CONN_ERR"}, {"北京", "京北"}, {"range", "ring"},
		{"ガス", "カス"}, {"กิน", "กน"}, {"काम", "कम"}, {"мой", "мои"},
	} {
		if finds(pair[0], pair[1]) {
			t.Errorf("%q finds %q", pair[0], pair[1])
		}
	}
}

func TestShortWordsInPhrases(t *testing.T) {
	for _, c := range [][3]string{{"我的猫叫什么", "猫"}, {"猫は", "猫"}, {"집에", "집"}} {
		if !slices.Contains(hashes(AppendQuery(nil, c[0])), xxhash.Sum64String(c[1])) {
			t.Errorf("query %q lacks %q", c[0], c[1])
		}
	}
	if got := AppendQuery(nil, "北京"); len(got) != 1 {
		t.Errorf("a two-character word gives %d terms", len(got))
	}
}

func TestStopLabels(t *testing.T) {
	for text, want := range map[string]string{
		"What is the vet's name?":       "vet name",
		"I may go in may":               "go may",
		"May I see her will":            "see will",
		"Will you ask Will":             "ask Will",
		"Will said it will rain":        "Will said rain",
		"tell us about US tax and IT":   "tell US tax IT",
		"WHAT IS IT":                    "",
		"can I have a can of vitamin A": "can vitamin A",
		"I am up at 9 am":               "9 am",
		"may":                           "may",
	} {
		var got []string
		for _, term := range Append(nil, text) {
			if term.Kind != Stop {
				got = append(got, text[term.Start:term.End])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: content words are %q, want %q", text, got, want)
		}
	}
}

func TestRangesAndKinds(t *testing.T) {
	const text = "Ünï ﬁle\u0301 — ４２ a_b 猫"
	want := []string{"Ünï", "ﬁle\u0301", "４２", "a_b", "a", "b", "猫"}
	kinds := []Kind{Word, Word, Number, Compound, Stop, Word, Gram}
	terms := Append([]Term{{Start: 7}}, text)
	if len(terms) != len(want)+1 || terms[0] != (Term{Start: 7}) {
		t.Fatalf("got %v", terms)
	}
	for i, term := range terms[1:] {
		if got := text[term.Start:term.End]; got != want[i] || term.Kind != kinds[i] {
			t.Errorf("term %d is %q of kind %d, want %q of kind %d", i, got, term.Kind, want[i], kinds[i])
		}
	}
}

func TestIrregularTablesAreSorted(t *testing.T) {
	for _, e := range slices.Concat(pastForms[:], otherForms[:]) {
		if got := baseOf(e.form); got != e.base {
			t.Errorf("baseOf(%q) = %q, want %q", e.form, got, e.base)
		}
	}
}

func TestMemoUnderContention(t *testing.T) {
	// Words that share one slot overwrite each other all the time.
	var rivals []string
	for rng := rand.New(rand.NewPCG(1, 1)); len(rivals) < 4; {
		word := []byte("------ing")
		for i := range 6 {
			word[i] = 'a' + byte(rng.IntN(26))
		}
		if xxhash.Sum64(word)%memoSlots == 0 {
			rivals = append(rivals, string(word))
		}
	}
	var group sync.WaitGroup
	for _, word := range rivals {
		group.Go(func() {
			want := xxhash.Sum64String(stem(word))
			for range 20000 {
				if got, _ := lookUp([]byte(word)); got != want {
					t.Errorf("%q got another word's stem", word)
					return
				}
			}
		})
	}
	group.Wait()
}

func TestASCIIDoesNotAllocate(t *testing.T) {
	const text = sentence + " Will's src/db.getUser v1.2 U.S. don't O'Brien 2pm C++"
	terms := Append(nil, text)
	if n := testing.AllocsPerRun(10, func() { terms = Append(terms[:0], text) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func checkTerms(t *testing.T, text string) {
	t.Helper()
	terms := Append(nil, text)
	start := int32(0)
	for _, term := range terms {
		if term.Start < start || term.End <= term.Start || int(term.End) > len(text) {
			t.Fatalf("%q: term %v is out of place in %v", text, term, terms)
		}
		start = term.Start
	}
	for _, term := range AppendQuery(nil, text) {
		if !slices.Contains(terms, term) {
			t.Fatalf("%q: only the query has %v", text, term)
		}
	}
}

func TestRandomText(t *testing.T) {
	pieces := strings.Split("a|B|s|Will|th|pm|1|000| |.|,|'|’|-|_|/|\\|:|@|++|#|é|\u0301|\u200b|ß|½|㍿|猫|ｶ|ﾞ|กิ|집|\xff|\n", "|")
	rng := rand.New(rand.NewPCG(2, 2))
	for range 30000 {
		var text strings.Builder
		for range rng.IntN(10) {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		checkTerms(t, text.String())
	}
}

func FuzzAppend(f *testing.F) {
	f.Add(sentence)
	f.Add("a/b.c-d_eF1,000.5th C++ l'été ﷺ 猫が \xff")
	f.Fuzz(checkTerms)
}

func BenchmarkAppend(b *testing.B) {
	for name, text := range map[string]string{
		"english": sentence,
		"curly":   strings.ReplaceAll(sentence, "'", "’"),
		"code":    "getUserById in src/store/index.go failed with ERR_CONN_RESET (0x80070005) on 10.0.0.1 after v1.2.3",
		"chinese": "我昨天终于带贝利去看了兽医，她说它对蜜蜂过敏，所以我们买了两支笔。",
	} {
		b.Run(name, func(b *testing.B) {
			var terms []Term
			for b.Loop() {
				terms = Append(terms[:0], text)
			}
		})
	}
}

func BenchmarkAppend4MiB(b *testing.B) {
	for _, piece := range []string{"the vet ", "a", "aB", "a1", "a/", "a.", "1.", "a'", "A ", "_", "猫", "\u0301", "ﷺ", "\xff"} {
		text := strings.Repeat(piece, 4<<20/len(piece))
		b.Run(piece, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Append(nil, text)
			}
		})
	}
}
