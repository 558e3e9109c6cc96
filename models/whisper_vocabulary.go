package models

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// A speechVocabulary spells Whisper's tokens. They come in this order: text, the end, the start, the languages, six
// marks, and a time for each edge between the encoder's states.
type speechVocabulary struct {
	offsets, spellings []byte // token i is spelt by the bytes between the 32-bit offsets i and i+1

	end, start                   int32
	firstLanguage, afterLanguage int32
	transcribe, noSpeech         int32
	firstTime                    int32
}

// compileSpeechVocabulary returns the table for so many tokens in GPT-2's notation, where a byte that is not a visible
// character of Latin-1 is written as one of the characters from U+0100 on.
func compileSpeechVocabulary(tokens []string, size int32) ([]byte, error) {
	if len(tokens) != int(size) {
		return nil, fmt.Errorf("%d tokens have %d embeddings", len(tokens), size)
	}
	var invisible []byte
	for b := range 256 {
		if b <= ' ' || b >= 0x7f && b <= 0xa0 || b == 0xad {
			invisible = append(invisible, byte(b))
		}
	}
	offsets, spellings := make([]byte, 4), []byte(nil)
	for _, token := range tokens {
		for _, r := range token {
			switch {
			case r < 0x100:
				spellings = append(spellings, byte(r))
			case int(r) < 0x100+len(invisible):
				spellings = append(spellings, invisible[r-0x100])
			default:
				return nil, fmt.Errorf("token %q is not in GPT-2's notation", token)
			}
		}
		offsets = binary.LittleEndian.AppendUint32(offsets, uint32(len(spellings)))
	}
	table := append(offsets, spellings...) //nolint:gocritic // the offsets become the table
	_, err := loadSpeechVocabulary(table, size)
	return table, err
}

func loadSpeechVocabulary(table []byte, size int32) (speechVocabulary, error) {
	if len(table) < 4*int(size+1) {
		return speechVocabulary{}, errStale
	}
	v := speechVocabulary{offsets: table[:4*(size+1)], spellings: table[4*(size+1):], firstTime: size - windowStates - 1}
	v.afterLanguage, v.transcribe, v.noSpeech = v.firstTime-6, v.firstTime-5, v.firstTime-2
	for v.start = v.afterLanguage - 2; v.start > 1; v.start-- {
		if string(v.spell(v.start)) == "<|startoftranscript|>" && string(v.spell(v.transcribe)) == "<|transcribe|>" {
			v.end, v.firstLanguage = v.start-1, v.start+1
			return v, nil
		}
	}
	return v, errors.New("the vocabulary is not Whisper's")
}

// spell returns a token's bytes, which need not be whole characters.
func (v *speechVocabulary) spell(token int32) []byte {
	to := min(int(binary.LittleEndian.Uint32(v.offsets[4*token+4:])), len(v.spellings)) // the file may be damaged
	return v.spellings[min(int(binary.LittleEndian.Uint32(v.offsets[4*token:])), to):to]
}

// text spells a run of tokens.
func (v *speechVocabulary) text(tokens []int32) string {
	var text []byte
	for _, token := range tokens {
		text = append(text, v.spell(token)...)
	}
	return string(text)
}

// language returns the code, such as "en", that a language's token stands for.
func (v *speechVocabulary) language(token int32) string {
	return strings.Trim(string(v.spell(token)), "<|>")
}
