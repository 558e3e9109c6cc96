// Collect turns labelled conversations into the ranker's training examples.
//
//	collect WORK SET/conversations.jsonl.gz...
//
// It keeps each conversation as a store under WORK/SET, so that only the first
// run pays for encoding. It then writes WORK/SET.f32, a matrix of little-endian
// floats with a row for each candidate of each question, and the names of its
// columns to WORK/columns.json.
package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

type conversation struct {
	ID    string
	Turns []struct {
		ID, Speaker, Text, Caption string
		Session                    json.Number
		Time                       time.Time
	}
	Questions []question
}

type question struct {
	Text     string
	Time     time.Time
	Evidence []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: collect WORK SET/conversations.jsonl.gz...")
	}
	work := os.Args[1]
	for _, path := range os.Args[2:] {
		if err := collectSet(context.Background(), work, path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
	columns, _ := json.Marshal(append([]string{"conversation", "question", "evidence", "label"}, operations.FeatureNames()...))
	if err := os.WriteFile(filepath.Join(work, "columns.json"), columns, 0o644); err != nil {
		log.Fatal(err)
	}
}

func collectSet(ctx context.Context, work, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(bufio.NewReader(file))
	if err != nil {
		return err
	}
	set := filepath.Join(work, filepath.Base(filepath.Dir(path)))
	var rows []float32
	for n, dec := 0, json.NewDecoder(unzipped); ; n++ {
		var c conversation
		if err := dec.Decode(&c); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if rows, err = c.appendRows(ctx, rows, filepath.Join(set, c.ID+".db"), n); err != nil {
			return fmt.Errorf("%s: %w", c.ID, err)
		}
	}
	data, err := binary.Append(nil, binary.LittleEndian, rows)
	if err != nil {
		return err
	}
	return os.WriteFile(set+".f32", data, 0o644)
}

// load stores the turns that an earlier run has not.
func (c *conversation) load(ctx context.Context, engine *cortext.Engine) error {
	var notes []cortext.Note
	for _, t := range c.Turns {
		if text := strings.TrimSpace(t.Text + " " + t.Caption); text != "" {
			notes = append(notes, cortext.Note{Key: t.ID, Text: text, Speaker: t.Speaker, Session: t.Session.String(), Time: t.Time, NoRevise: true})
		}
	}
	stats, err := engine.Stats(ctx, cortext.Filter{})
	if err == nil {
		_, err = engine.RememberAll(ctx, notes[stats.Memories:])
	}
	return err
}

func (c *conversation) appendRows(ctx context.Context, rows []float32, path string, number int) ([]float32, error) {
	c.Questions = slices.DeleteFunc(c.Questions, func(q question) bool { return len(q.Evidence) == 0 })
	engine, err := cortext.Open(ctx, path, cortext.Options{})
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	if err := c.load(ctx, engine); err != nil {
		return nil, err
	}
	s, err := store.Open(ctx, path, store.Sizes{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	err = s.View(ctx, func(tx *store.Tx) error {
		for n, q := range c.Questions {
			asked := operations.Ask(q.Text, "", cmp.Or(q.Time, c.Turns[len(c.Turns)-1].Time), 1)
			pool, err := tx.Search(index.Request{
				Terms: asked.Terms, Dates: asked.Dates, ByWords: true, ByVector: true,
				Vector: func(terms []memory.Term) (memory.Vector, error) {
					embeddings, err := engine.Embed(ctx, asked.Wording(terms))
					if err != nil {
						return memory.Vector{}, err
					}
					return memory.Quantize(embeddings[0].Embedding), nil
				},
			}, false)
			if err != nil {
				return err
			}
			for _, hit := range operations.Rank(asked, pool) {
				found, err := tx.Memories(memory.Selection{}, hit.ID)
				if err != nil {
					return err
				}
				var label float32
				if slices.Contains(q.Evidence, found[0].Key) {
					label = 1
				}
				rows = append(append(rows, float32(number), float32(n), float32(len(q.Evidence)), label), hit.Features()...)
			}
		}
		return nil
	})
	return rows, err
}
