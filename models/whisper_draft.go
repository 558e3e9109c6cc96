package models

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cortext/cortext/models/transcript"
)

const (
	// languageHabit is added to the logit of the language that a recording has had so far. It settles a word or two,
	// which could be in many languages, and yields to a sentence in another.
	languageHabit = 2
	// lateStates is how far past the last sample a time may lie. Whisper often rounds times up to a second.
	lateStates = 50
)

// A writer drafts one stretch of audio at a time.
type writer struct {
	encoder *speechEncoder
	decoder *speechDecoder
	encoding
	decoding
}

// draft returns what Whisper makes of at most 30 seconds, before any of it is believed.
func (w *writer) draft(ctx context.Context, samples []float32, expected string) (d transcript.Draft, err error) {
	if err := w.encoder.encode(ctx, &w.encoding, samples); err != nil {
		return d, err
	}
	if err := w.decoder.begin(ctx, &w.decoding, &w.encoding); err != nil {
		return d, err
	}
	v := &w.decoder.vocabulary
	logits, err := w.decoder.next(ctx, &w.decoding, w.threads, v.start)
	if err != nil {
		return d, err
	}
	if d.NoSpeech = math.Exp(float64(logits[v.noSpeech]) - logSum(logits)); math.IsNaN(d.NoSpeech) {
		return d, errors.New("speech model gave no number: its weights are damaged")
	}
	if d.NoSpeech >= transcript.MostNoSpeech {
		return d, nil
	}
	for token := v.firstLanguage; token < v.afterLanguage; token++ {
		if v.language(token) == expected {
			logits[token] += languageHabit
		}
	}
	language := likeliest(logits, v.firstLanguage, v.afterLanguage)
	d.Language = v.language(language)
	d.Certainty = math.Exp(float64(logits[language]) - logSum(logits[v.firstLanguage:v.afterLanguage]))
	w.decoder.add(&w.decoding, language)
	d.Phrases, err = w.phrases(ctx, len(samples))
	return d, err
}

// phrases takes the likeliest token at each step, among those that keep to the form of a phrase: a time, text and a
// later time. If the text starts to loop or runs out of room, it returns the phrases before that.
func (w *writer) phrases(ctx context.Context, samples int) ([]transcript.Phrase, error) {
	v := &w.decoder.vocabulary
	var (
		phrases []transcript.Phrase
		starts  []int   // of each phrase in text
		text    []int32 // of all phrases
		logOdds float64 // of the open phrase's text
		open    bool
	)
	token, earliest := v.transcribe, v.firstTime
	latest := v.firstTime + int32(min(samples/stateSamples+lateStates, windowStates))
	sample := func(time int32) int { return min(int(time-v.firstTime)*stateSamples, samples) }
	for range w.decoder.Positions - 2 { // after the start and the language
		logits, err := w.decoder.next(ctx, &w.decoding, w.threads, token)
		if err != nil {
			return nil, err
		}
		word, time := likeliest(logits, 0, v.end), likeliest(logits, earliest, latest+1)
		anyTime := float32(logSum(logits[v.firstTime:])) // the times compete as one
		ends := logits[v.end] > anyTime
		if !open {
			if len(phrases) > 0 && (ends || sample(time) == samples) {
				return phrases, nil
			}
			phrases, starts = append(phrases, transcript.Phrase{From: sample(time)}), append(starts, len(text))
			token, earliest, logOdds, open = time, min(time+1, latest), 0, true
			continue
		}
		last, own := &phrases[len(phrases)-1], text[starts[len(starts)-1]:]
		if len(own) == 0 || logits[word] > max(logits[v.end], anyTime) {
			token, text, logOdds = word, append(text, word), logOdds+float64(logits[word])-logSum(logits)
			if again := repetition(text); again > 0 {
				whole, _ := slices.BinarySearch(starts, again+1)
				return phrases[:whole-1], nil
			}
			continue
		}
		last.To, last.Text, last.Likelihood = sample(time), v.text(own), math.Exp(logOdds/float64(len(own)))
		if ends {
			last.To = samples
			return phrases, nil
		}
		token, earliest, open = time, time, false
	}
	return slices.DeleteFunc(phrases, func(p transcript.Phrase) bool { return p.Text == "" }), nil
}

// A text loops if it ends in the same tokens so many times over, and they come to so many in all. People say "no, no,
// no" too, but they stop.
const (
	loopRounds = 3
	loopTokens = 16
)

// repetition returns where the second round starts if the text loops, and otherwise 0.
func repetition(text []int32) int {
	for period := 1; period*loopRounds <= len(text); period++ {
		start := len(text) - max(period*loopRounds, loopTokens)
		if start >= 0 && slices.Equal(text[start+period:], text[start:len(text)-period]) {
			return start + period
		}
	}
	return 0
}

// likeliest returns the token with the highest logit in a range.
func likeliest(logits []float32, from, to int32) int32 {
	best, highest := from, logits[from]
	for i, logit := range logits[from:to] {
		if logit > highest {
			best, highest = from+int32(i), logit
		}
	}
	return best
}

// logSum returns the logarithm of the sum of the exponentials.
func logSum(logits []float32) float64 {
	const negligible = 12 // below the highest logit
	highest, sum := logits[likeliest(logits, 0, int32(len(logits)))], 0.0
	for _, logit := range logits {
		if !(logit < highest-negligible) {
			sum += math.Exp(float64(logit - highest))
		}
	}
	return float64(highest) + math.Log(sum)
}
