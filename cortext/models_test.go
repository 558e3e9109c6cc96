package cortext

import (
	"bytes"
	"errors"
	"os"
	"testing"
)

// narrowModel returns the text model with CLS pooling, which gives any two texts a high cosine.
func narrowModel(t *testing.T) string {
	path, key := otherModel(t), []byte("bert.pooling_type")
	data, err := os.ReadFile(path)
	if err == nil {
		data[bytes.Index(data, key)+len(key)+4] = 2 // the value follows its type
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFloorHoldsWithHighCosines(t *testing.T) {
	const note, related, unrelated = "Bailey is allergic to bees.", "can the dog be near wasps?", "who won the battle of Hastings?"
	e := open(t, Options{Model: narrowModel(t)})
	remember(t, e, Note{Text: note, NoRevise: true})
	embeddings, err := e.Embed(t.Context(), Input{Text: note}, Input{Text: unrelated})
	if err != nil {
		t.Fatal(err)
	}
	var cosine float32
	for i, x := range embeddings[0].Embedding {
		cosine += x * embeddings[1].Embedding[i]
	}
	if cosine < 0.4 {
		t.Errorf("embeddings have a cosine of %.2f, want the model's own high one", cosine)
	}
	for text, want := range map[string]int{related: 1, unrelated: 0} {
		if result, err := e.Recall(t.Context(), Query{Text: text}); err != nil || len(result.Hits) != want {
			t.Errorf("%q: got %d hits and error %v, want %d", text, len(result.Hits), err, want)
		}
	}
}

func TestWriteFollowsAConversion(t *testing.T) {
	note, model := Note{Text: "The spare key is under the blue pot.", NoRevise: true}, narrowModel(t)
	for name, write := range map[string]func(*Engine) error{
		"Remember": func(e *Engine) error { return errOf(e.Remember(t.Context(), note)) },
		"Process":  func(e *Engine) error { return errOf(e.Process(t.Context(), Signal{Note: note})) },
	} {
		path := newAddress(t)
		follower, converter := openAt(t, path, Options{}), openAt(t, path, Options{})
		remember(t, follower, Note{Text: "The vet moved to July 14.", NoRevise: true})
		if err := errors.Join(converter.Reindex(t.Context(), model), write(follower)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		result, err := converter.Recall(t.Context(), Query{Text: note.Text, Explain: true})
		if err != nil || len(result.Hits) == 0 || result.Hits[0].Explain.Cosine < 0.97 {
			t.Errorf("%s: the note is not like itself: got %+v, error %v", name, result.Hits, err)
		}
	}
}
