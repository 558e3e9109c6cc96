package prose

import "testing"

func TestSubstanceOf(t *testing.T) {
	for want, texts := range map[Substance][]string{
		Silence:    {"", " \n", "...", "—", "[BLANK_AUDIO]", "(silence)"},
		Hesitation: {"um", "Ummm...", "er, well", "Oh.", "hmm", "sooo"},
		Assent:     {"ok", "OK!", "okay then", "Yeah, thanks.", "mm hmm", "uh-huh", "Right.", "hahaha", "oh, I see", "Well."},
		Content:    {"no", "Nope.", "5", "ok 5", "left", "Al", "M", "I", "okra", "yesterday", "sí", "好", "👍", "help", "ok, stop", "ère", "ER", "So-so.", "uh-uh"},
	} {
		for _, text := range texts {
			if got := SubstanceOf(text); got != want {
				t.Errorf("%q has substance %d, want %d", text, got, want)
			}
		}
	}
}

func TestQuestions(t *testing.T) {
	for text, want := range map[string]string{
		"It is cold. Where is my coat? Brr.":      "Where is my coat?",
		"I can't remember when the nurse comes.":  "I can't remember when the nurse comes.",
		"Remind me what the code is.":             "Remind me what the code is.",
		"I wonder where the keys are.":            "I wonder where the keys are.",
		"I have no idea where Peter lives.":       "I have no idea where Peter lives.",
		"I want to know when lunch is.":           "I want to know when lunch is.",
		"I can't find my glasses.":                "I can't find my glasses.",
		"what time's lunch":                       "what time's lunch",
		"I like to think when I walk.":            "",
		"You will find the key in the shed.":      "",
		"The vet is at two, can you drive?":       "can you drive?",
		"My keys, where are they?":                "My keys, where are they?",
		"When is the vet, do you know?":           "When is the vet, do you know?",
		"I know where the keys are.":              "",
		"Don't forget where the key is kept.":     "",
		"I remember when we lived in Hull.":       "",
		"The nurse comes when the ward is quiet.": "",
	} {
		if got := Questions(text); got != want {
			t.Errorf("%q asks %q, want %q", text, got, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for question, want := range map[string]bool{
		"What did you cook?": true, "How is your mother?": true, "Can you tell me about your trip?": true,
		"Have you seen the new film?": true, "Have you seen my glasses?": false, "Could you check when lunch is?": false,
		"Do you know where my keys are?": false, "Can you remind me when Ana comes?": false, "When did you say the nurse comes?": false,
	} {
		if Addresses(question) != want {
			t.Errorf("%q addresses its hearer: want %v", question, want)
		}
	}
}

func TestFollowsUp(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {"She moved it to Friday.", "Actually, it's at ten.", "I moved it.", "Moved it to 3pm", "No, make that Friday.", "That is in the shed."},
		false: {
			"", "Ana says she is well.", "The boiler broke and it leaked.", "I hear that Ana is ill.", "My sister moved it.",
			"Dentist on Friday, he said.", "Ella lo cambió.", "It's raining now.", "It has stopped snowing.",
		},
	} {
		for _, text := range texts {
			if FollowsUp(text) != want {
				t.Errorf("%q follows up: want %v", text, want)
			}
		}
	}
}

func TestRestates(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"The key's under the pot.", "key is under the pot"},
			{"I don’t eat fish", "Well, I do not eat fish."},
			{"I swam on Monday.", "On Monday I swam."},
		},
		false: {
			{"Move it from the shed to the loft.", "Move it from the loft to the shed."},
			{"Ana owes Ben", "Ben owes Ana"},
			{"1 2 3 4", "4 1 2 3"},
			{"Left, right, right", "Right, right, left"},
			{"Take 5 mg", "Take 5 ml"},
			{"Set it to -5", "Set it to 5"},
			{"Set it to .5", "Set it to 5"},
			{"x > 5", "x < 5"},
			{"5 mW", "5 MW"},
			{"Take vitamin A", "Take vitamin"},
			{"I slept well", "I slept"},
			{"Mum is home.", "Mum is home?"},
			{"Ben is home", "Is home Ben?"},
			{"He took it", "She took it"},
			{"I eat fish", "I don't eat fish"},
			{"the", "a"},
		},
	} {
		for _, p := range pairs {
			if Restates(p[0], p[1]) != want || Restates(p[1], p[0]) != want {
				t.Errorf("%q restates %q: want %v", p[0], p[1], want)
			}
		}
	}
}

func TestEchoes(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"nurse coming when", "When does the nurse come?"}:      true,
		{"cuándo viene Ana", "¿Cuándo viene Ana?"}:              true,
		{"the nurse comes at ten", "When does the nurse come?"}: false,
		{"the door is locked", "Is the door locked?"}:           false,
		{"Ana viene.", "¿Viene Ana?"}:                           false,
	} {
		if Echoes(pair[0], pair[1]) != want {
			t.Errorf("%q echoes %q: want %v", pair[0], pair[1], want)
		}
	}
}

func FuzzTurns(f *testing.F) {
	f.Add("No, make that Friday. Tell me when!", "um \xff A’")
	f.Fuzz(func(t *testing.T, a, b string) {
		_, _, _, _ = Greets(a), Questions(a), FollowsUp(a), SubstanceOf(a)
		if Restates(a, b) != Restates(b, a) {
			t.Errorf("only one of %q and %q restates the other", a, b)
		}
	})
}
