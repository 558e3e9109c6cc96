// Collect turns labelled conversations into the ranker's training examples.
//
//	collect WORK SET/conversations.jsonl.gz...
//
// It keeps each conversation as a store under WORK/SET, so that only the first
// run pays for encoding. It then writes WORK/SET.f32, a matrix of little-endian
// floats with a row for each candidate of each question, and the names of its
// columns to WORK/columns.json.
//
// Two kinds of set are collected a second time, as SET-crowded, so that the
// ranker favours neither notes nor talk where a store holds both: conversations
// between named people, lost among notes, and plain notes, lost among talk.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/operations"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: collect WORK SET/conversations.jsonl.gz...")
	}
	if err := collect(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func collect(ctx context.Context, work string, paths []string) error {
	sets := make([][]conversation, len(paths))
	for i, path := range paths {
		var err error
		if sets[i], err = readSet(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for i, set := range sets {
		name := filepath.Join(work, filepath.Base(filepath.Dir(paths[i])))
		if err := collectSet(ctx, name, set, nil); err != nil {
			return err
		}
		if crowd := crowdFor(set, slices.Concat(sets[:i], sets[i+1:])); crowd != nil {
			if err := collectSet(ctx, name+"-crowded", set, crowd); err != nil {
				return err
			}
		}
	}
	columns, _ := json.Marshal(append([]string{"conversation", "question", "evidence", "label"}, operations.FeatureNames()...))
	return os.WriteFile(filepath.Join(work, "columns.json"), columns, 0o644)
}

// collectSet writes NAME.f32. With a crowd, the conversations share a store and
// inherit the crowd from the scope above their own.
func collectSet(ctx context.Context, name string, set []conversation, crowd []cortext.Note) error {
	var rows []float32
	for n, c := range set {
		path, scope := filepath.Join(name, c.ID+".db"), cortext.Scope{}
		if crowd != nil {
			path, scope = filepath.Join(name, "all.db"), cortext.ScopeOf(scope.String()+"/"+c.ID)
		}
		err := load(ctx, path, crowd, c.notes(scope))
		if err == nil {
			rows, err = c.appendRows(ctx, rows, path, cortext.Filter{Scope: scope, Inherit: true}, n)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.ID, err)
		}
	}
	data, err := binary.Append(nil, binary.LittleEndian, rows)
	if err != nil {
		return err
	}
	return os.WriteFile(name+".f32", data, 0o644)
}

// load stores the notes of each list, all of one scope, that an earlier run has not.
func load(ctx context.Context, path string, lists ...[]cortext.Note) error {
	engine, err := cortext.Open(ctx, path, cortext.Options{})
	if err != nil {
		return err
	}
	defer engine.Close()
	for _, notes := range lists {
		if len(notes) == 0 {
			continue
		}
		stats, err := engine.Stats(ctx, cortext.Filter{Scope: notes[0].Scope})
		if err == nil {
			_, err = engine.RememberAll(ctx, notes[min(int(stats.Memories), len(notes)):])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
