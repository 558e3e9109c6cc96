package gist

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

var chat = Setting{Speaker: "Ana", Chat: true}

func TestNames(t *testing.T) {
	roles := map[memory.Role]string{memory.AsPerson: "person", memory.AsPlace: "place", memory.AsThing: "thing"}
	for _, c := range []struct {
		in         Setting
		text, want string
	}{
		{Setting{}, "Dr. Patel at Elm Road Surgery is Mum's GP.", "person Dr. Patel, place Elm Road Surgery, person Mum"},
		{Setting{}, "Took mum to St Mary's Hospital on Monday 3 May.", "person Mum, place St Mary's Hospital"},
		{Setting{}, "Priya said the Blue Badge is in Leeds.", "person Priya, thing Blue Badge, place Leeds"},
		{Setting{}, "Called Mrs O'Neill about my sister Anna.", "person Mrs O'Neill, person Anna"},
		{Setting{}, "Dinner was Italian, and Will came too.", "person Will"},
		{Setting{}, "DO NOT OPEN THE BACK DOOR", ""},
		{Setting{}, "See src/Main.go and Foo_bar.", ""},
		{Setting{}, `The MRI showed nothing, so we saw Lord of the Rings and said "Home at last".`, "thing Lord of the Rings"},
		{chat, "Thanks, Sam!", ""},
		{chat, "Hey Sam, my mum met her mum and Ben's dad.", "person Ana's mum, thing Ben, person Ben's dad"},
		{chat, "Painting's so calming.", ""},
		{chat, `I read "Charlotte's Web" again.`, "thing Charlotte's Web"},
	} {
		var got []string
		for _, s := range Read(c.text, c.in).Subjects {
			if role := roles[s.Role]; role != "" {
				got = append(got, role+" "+s.Name)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s\n got %q\nwant %s", c.text, got, c.want)
		}
	}
}

func TestStance(t *testing.T) {
	for text, want := range map[string]string{
		"I really like strong coffee.":                     "true [[coffee]] []",
		"I used to love jazz, but now I'm into folk rock.": "true [[rock]] [[jazz]]",
		"I used to hate olives, and now I love them.":      "true [[olive]] [[olive]]",
		"I don't like Dickens any more.":                   "false [] [[dicken]]",
		"I'm not into jazz anymore.":                       "false [] [[jazz]]",
		"I read Middlemarch and loved it.":                 "true [[middlemarch]] []",
		"I'm allergic to nuts.":                            "true [] []",
		"Please always use tabs.":                          "true [] []",
		"I'd love a boat.":                                 "false [] []",
		"If I liked fish it would be easier.":              "false [] []",
		"I feel like a fool.":                              "false [] []",
		"I love how it ends.":                              "false [] []",
		"I enjoyed talking with you.":                      "false [] []",
		"I got into an argument.":                          "false [] []",
		`Anna said "I love skiing".`:                       "false [] []",
		"I now prefer tea to coffee.":                      "true [[tea]] [[coffee]]",
		"I prefer tea to coffee.":                          "true [[tea]] []",
		"Golf is just not my thing.":                       "true [[golf]] []",
		"Opera doesn't appeal to me.":                      "true [[opera]] []",
		"I love films, especially musicals.":               "true [[musical]] []",
		"Ben likes anchovies.":                             "false [] []",
	} {
		if st := Read(text, chat).Stance; fmt.Sprint(st.Prefers, st.Tastes, st.Former) != want {
			t.Errorf("%s: got %v, want %s", text, st, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"I used to like St Mary's, but Dr. J. O'Neil’s 1980s of the", "my mum's", "like", "\xff's É", "into"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, chat bool) {
		for _, s := range Read(text, Setting{Chat: chat}).Subjects {
			if s.Name == "" || s.Role == 0 {
				t.Errorf("%q gives the subject %v", text, s)
			}
		}
	})
}
