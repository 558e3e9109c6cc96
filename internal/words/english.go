package words

import (
	"slices"
	"strings"
)

// IsPast reports whether a lower-case word looks like a past tense or a past
// participle.
func IsPast(word string) bool {
	switch word {
	case "was", "were", "did", "had", "been", "done", "wasn't", "weren't", "didn't", "hadn't", "used", "agreed":
		return true
	case "hundred", "sacred", "naked", "wicked", "embed", "shed", "beloved":
		return false
	}
	if strings.HasSuffix(word, "ed") && len(word) > len("bed") {
		return !strings.HasSuffix(word, "eed")
	}
	return find(pastForms[:], word) != ""
}

// Cardinal returns the value of a lower-case number word below a hundred, or 0.
func Cardinal(word string) int {
	switch word {
	case "one":
		return 1
	case "two":
		return 2
	case "three":
		return 3
	case "four":
		return 4
	case "five":
		return 5
	case "six":
		return 6
	case "seven":
		return 7
	case "eight":
		return 8
	case "nine":
		return 9
	case "ten":
		return 10
	case "eleven":
		return 11
	case "twelve":
		return 12
	case "thirteen":
		return 13
	case "fourteen":
		return 14
	case "fifteen":
		return 15
	case "sixteen":
		return 16
	case "seventeen":
		return 17
	case "eighteen":
		return 18
	case "nineteen":
		return 19
	case "twenty":
		return 20
	case "thirty":
		return 30
	case "forty":
		return 40
	case "fifty":
		return 50
	case "sixty":
		return 60
	case "seventy":
		return 70
	case "eighty":
		return 80
	case "ninety":
		return 90
	}
	return 0
}

// baseOf returns the dictionary form of an irregular word, or "".
func baseOf(word string) string {
	if base := find(pastForms[:], word); base != "" {
		return base
	}
	return find(otherForms[:], word)
}

type inflection struct{ form, base string }

func find(table []inflection, word string) string {
	i, _ := slices.BinarySearchFunc(table, 0, func(e inflection, _ int) int {
		if e.form < word {
			return -1
		}
		return 1
	})
	if i < len(table) && table[i].form == word {
		return table[i].base
	}
	return ""
}

// pastForms is sorted by form. It leaves out those that are more often another
// word: "rose", "ground", "bit", "wound".
var pastForms = [...]inflection{
	{"arisen", "arise"}, {"arose", "arise"}, {"ate", "eat"}, {"awoke", "awake"}, {"awoken", "awake"},
	{"beaten", "beat"}, {"became", "become"}, {"began", "begin"}, {"begun", "begin"}, {"bent", "bend"},
	{"bitten", "bite"}, {"bled", "bleed"}, {"blew", "blow"}, {"blown", "blow"}, {"bought", "buy"},
	{"bred", "breed"}, {"broke", "break"}, {"broken", "break"}, {"brought", "bring"}, {"built", "build"},
	{"burnt", "burn"}, {"came", "come"}, {"caught", "catch"}, {"chose", "choose"}, {"chosen", "choose"},
	{"crept", "creep"}, {"dealt", "deal"}, {"drank", "drink"}, {"drawn", "draw"}, {"dreamt", "dream"},
	{"drew", "draw"}, {"driven", "drive"}, {"drove", "drive"}, {"drunk", "drink"}, {"dug", "dig"},
	{"eaten", "eat"}, {"fallen", "fall"}, {"fed", "feed"}, {"fell", "fall"}, {"felt", "feel"}, {"fled", "flee"},
	{"flew", "fly"}, {"flown", "fly"}, {"forbade", "forbid"}, {"forbidden", "forbid"}, {"forgave", "forgive"},
	{"forgiven", "forgive"}, {"forgot", "forget"}, {"forgotten", "forget"}, {"fought", "fight"},
	{"found", "find"}, {"froze", "freeze"}, {"frozen", "freeze"}, {"gave", "give"}, {"given", "give"},
	{"gone", "go"}, {"got", "get"}, {"gotten", "get"}, {"grew", "grow"}, {"grown", "grow"}, {"heard", "hear"},
	{"held", "hold"}, {"hid", "hide"}, {"hidden", "hide"}, {"hung", "hang"}, {"kept", "keep"}, {"knelt", "kneel"},
	{"knew", "know"}, {"known", "know"}, {"laid", "lay"}, {"leapt", "leap"}, {"learnt", "learn"}, {"led", "lead"},
	{"left", "leave"}, {"lent", "lend"}, {"lit", "light"}, {"lost", "lose"}, {"made", "make"}, {"meant", "mean"},
	{"met", "meet"}, {"overcame", "overcome"}, {"paid", "pay"}, {"ran", "run"}, {"rang", "ring"},
	{"rebuilt", "rebuild"}, {"rewritten", "rewrite"}, {"rewrote", "rewrite"}, {"ridden", "ride"},
	{"risen", "rise"}, {"rode", "ride"}, {"rung", "ring"}, {"said", "say"}, {"sang", "sing"}, {"sank", "sink"},
	{"sat", "sit"}, {"saw", "see"}, {"seen", "see"}, {"sent", "send"}, {"sewn", "sew"}, {"shaken", "shake"},
	{"shone", "shine"}, {"shook", "shake"}, {"shot", "shoot"}, {"shown", "show"}, {"shrank", "shrink"},
	{"shrunk", "shrink"}, {"slept", "sleep"}, {"slid", "slide"}, {"sold", "sell"}, {"sought", "seek"},
	{"spelt", "spell"}, {"spent", "spend"}, {"spilt", "spill"}, {"spoke", "speak"}, {"spoken", "speak"},
	{"spun", "spin"}, {"stole", "steal"}, {"stolen", "steal"}, {"stood", "stand"}, {"struck", "strike"},
	{"stuck", "stick"}, {"stung", "sting"}, {"sung", "sing"}, {"sunk", "sink"}, {"swam", "swim"},
	{"swept", "sweep"}, {"swore", "swear"}, {"sworn", "swear"}, {"swum", "swim"}, {"swung", "swing"},
	{"taken", "take"}, {"taught", "teach"}, {"thought", "think"}, {"threw", "throw"}, {"thrown", "throw"},
	{"told", "tell"}, {"took", "take"}, {"tore", "tear"}, {"torn", "tear"}, {"undergone", "undergo"},
	{"understood", "understand"}, {"underwent", "undergo"}, {"went", "go"}, {"wept", "weep"},
	{"withdrawn", "withdraw"}, {"withdrew", "withdraw"}, {"woke", "wake"}, {"woken", "wake"}, {"won", "win"},
	{"wore", "wear"}, {"worn", "wear"}, {"written", "write"}, {"wrote", "write"},
}

// otherForms, sorted by form, holds the other inflections that the stemmer misses.
var otherForms = [...]inflection{
	{"analyses", "analysis"}, {"buses", "bus"}, {"cacti", "cactus"}, {"calves", "calf"}, {"children", "child"},
	{"crises", "crisis"}, {"criteria", "criterion"}, {"diagnoses", "diagnosis"}, {"feet", "foot"},
	{"fungi", "fungus"}, {"geese", "goose"}, {"goes", "go"}, {"grandchildren", "grandchild"}, {"halves", "half"},
	{"indices", "index"}, {"knives", "knife"}, {"loaves", "loaf"}, {"matrices", "matrix"}, {"men", "man"},
	{"mice", "mouse"}, {"people", "person"}, {"quizzes", "quiz"}, {"scarves", "scarf"}, {"shelves", "shelf"},
	{"teeth", "tooth"}, {"theses", "thesis"}, {"thieves", "thief"}, {"vertices", "vertex"}, {"wives", "wife"},
	{"wolves", "wolf"}, {"women", "woman"},
}
