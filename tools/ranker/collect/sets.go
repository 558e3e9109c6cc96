package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/prose"
)

type conversation struct {
	ID        string
	Turns     []turn
	Questions []question
}

type turn struct {
	ID, Speaker, Text, Caption string
	Session                    json.Number
	Time                       time.Time
}

type question struct {
	Text     string
	Time     time.Time
	Evidence []string
}

func readSet(path string) (set []conversation, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, err
	}
	for dec := json.NewDecoder(unzipped); dec.More(); {
		var c conversation
		if err := dec.Decode(&c); err != nil {
			return nil, err
		}
		c.Questions = slices.DeleteFunc(c.Questions, func(q question) bool { return len(q.Evidence) == 0 })
		set = append(set, c)
	}
	return set, nil
}

func (c conversation) notes(scope cortext.Scope) (notes []cortext.Note) {
	for _, t := range c.Turns {
		if text := strings.TrimSpace(t.Text + " " + t.Caption); text != "" {
			notes = append(notes, cortext.Note{
				Key: t.ID, Scope: scope, Text: text, Speaker: t.Speaker, Session: t.Session.String(), Time: t.Time, NoRevise: true,
			})
		}
	}
	return notes
}

// crowdFor returns unrelated memories of the other kind than a set's, or nil if it needs none.
func crowdFor(set []conversation, others [][]conversation) []cortext.Note {
	switch set[0].Turns[0].Speaker {
	case "user", cortext.Assistant:
		return nil
	case "":
		return talkOf(others)
	}
	return sentencesOf(slices.Concat(others...))
}

const crowdSentences, crowdTurns = 120_000, 600

// talkOf returns the opening turns of each set.
func talkOf(sets [][]conversation) (crowd []cortext.Note) {
	for _, set := range sets {
		notes := set[0].notes(cortext.Scope{})
		for _, n := range notes[:min(len(notes), crowdTurns)] {
			n.Key, n.Session = "", set[0].ID+n.Session
			crowd = append(crowd, n)
		}
	}
	return crowd
}

// sentencesOf returns sentences of some conversations, drawn at random, as plain notes.
func sentencesOf(set []conversation) (crowd []cortext.Note) {
	for _, c := range set {
		for _, t := range c.Turns {
			for _, sentence := range prose.Sentences(t.Text) {
				if words := strings.Count(sentence, " ") + 1; 4 <= words && words <= 60 {
					crowd = append(crowd, cortext.Note{Text: sentence, Time: t.Time, NoRevise: true})
				}
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(crowd), func(i, j int) { crowd[i], crowd[j] = crowd[j], crowd[i] })
	return crowd[:min(len(crowd), crowdSentences)]
}
