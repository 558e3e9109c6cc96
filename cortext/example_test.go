package cortext_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cortext/cortext/cortext"
)

func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "cortext")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)

	engine, err := cortext.Open(ctx, filepath.Join(folder, "memory.db"), cortext.Options{})
	if err != nil {
		panic(err)
	}
	defer engine.Close()

	_, err = engine.RememberAll(ctx, []cortext.Note{
		{Text: "Bailey is allergic to bee stings."},
		{Text: "The spare key is under the blue flowerpot."},
	})
	if err != nil {
		panic(err)
	}
	result, err := engine.Recall(ctx, cortext.Query{Text: "Where do we keep the spare key?", Top: 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Hits[0].Text)
	// Output: The spare key is under the blue flowerpot.
}

// A key names a fact, so that each write supersedes the last and a retry adds nothing.
func ExampleEngine_Remember() {
	ctx, engine, done := scratch()
	defer done()

	for _, text := range []string{"I live in Leeds.", "I live in York.", "I live in York."} {
		receipt := must(engine.Remember(ctx, cortext.Note{Key: "home", Text: text}))
		fmt.Println(receipt.ID, receipt.Supersedes, receipt.Replayed)
	}
	// Output:
	// 1 [] false
	// 2 [1] false
	// 2 [] true
}

// A scope keeps each user's memories apart.
func ExampleEngine_Recall() {
	ctx, engine, done := scratch()
	defer done()
	ann, ben := cortext.ScopeOf("users/ann"), cortext.ScopeOf("users/ben")
	must(engine.Remember(ctx, cortext.Note{Scope: ann, Text: "My favourite drink is green tea."}))
	must(engine.Remember(ctx, cortext.Note{Scope: ben, Text: "My favourite drink is black coffee."}))

	result := must(engine.Recall(ctx, cortext.Query{Text: "What is my favourite drink?", Filter: cortext.Filter{Scope: ben}}))
	for _, hit := range result.Hits {
		fmt.Println(hit.Text)
	}
	// Output: My favourite drink is black coffee.
}

func ExampleEngine_List() {
	ctx, engine, done := scratch()
	defer done()
	for _, text := range []string{"Buy stamps.", "Call the plumber.", "Water the ferns."} {
		must(engine.Remember(ctx, cortext.Note{Text: text, Kind: "todo"}))
	}

	for cursor := ""; ; {
		page := must(engine.List(ctx, cortext.Filter{Kind: "todo"}, cursor, 2))
		for _, m := range page.Memories {
			fmt.Println(m.Text)
		}
		if cursor = page.Next; cursor == "" {
			break
		}
	}
	// Output:
	// Water the ferns.
	// Call the plumber.
	// Buy stamps.
}

// Forgetting a correction makes what it corrected current again.
func ExampleEngine_Forget() {
	ctx, engine, done := scratch()
	defer done()
	first := must(engine.Remember(ctx, cortext.Note{Text: "The gate code is 1234."}))
	second := must(engine.Remember(ctx, cortext.Note{Text: "The gate code is 9876.", Replaces: first.ID}))

	report := must(engine.Forget(ctx, cortext.Filter{}, second.ID))
	fmt.Println("gone:", report.IDs, "current again:", report.Restored)
	// Output: gone: [2] current again: [1]
}

func ExampleEngine_Import() {
	ctx, laptop, closeLaptop := scratch()
	defer closeLaptop()
	_, phone, closePhone := scratch()
	defer closePhone()
	must(laptop.Remember(ctx, cortext.Note{Text: "The boiler was serviced in March."}))

	var export bytes.Buffer
	if err := laptop.Export(ctx, cortext.Filter{}, &export); err != nil {
		panic(err)
	}
	for range 2 {
		fmt.Printf("%+v\n", must(phone.Import(ctx, bytes.NewReader(export.Bytes()), nil)))
	}
	// Output:
	// {Added:1 Known:0 Forgotten:0 Refused:0}
	// {Added:0 Known:1 Forgotten:0 Refused:0}
}

func ExampleEngine_Embed() {
	ctx := context.Background()
	engine := must(cortext.Open(ctx, "", cortext.Options{})) // embedding needs no file
	defer engine.Close()

	fmt.Println(len(must(engine.Embed(ctx, cortext.Input{Text: "Hello, world."}))[0].Embedding))
	// Output: 384
}

// A private part may span the lines of a stream, which then make one text.
func ExampleRedactor() {
	var redactor cortext.Redactor
	for _, line := range []string{"The safe <private>opens with", "4711 and </private>is in the attic.", "Buy stamps."} {
		if public, open := redactor.Add([]byte(line)); !open {
			fmt.Println(string(public))
		}
	}
	// Output:
	// The safe is in the attic.
	// Buy stamps.
}

// A device passes on all that it hears, and speaks when the packet says so.
func ExampleEngine_Process() {
	ctx, engine, done := scratch()
	defer done()

	for _, text := range []string{"The nurse comes on Thursday at ten.", "Um...", "When does the nurse come?"} {
		switch packet := must(engine.Process(ctx, cortext.Signal{Note: cortext.Note{Text: text}})); {
		case packet.ShouldInterrupt:
			fmt.Println("say:", packet.Retrieved[0].Text)
		case packet.Stored != nil:
			fmt.Println("stored:", packet.Stored.ID)
		default:
			fmt.Println("dropped:", packet.Dropped)
		}
	}
	// Output:
	// stored: 1
	// dropped: filler
	// say: The nurse comes on Thursday at ten.
}

// scratch opens an engine on a store that done removes.
func scratch() (ctx context.Context, engine *cortext.Engine, done func()) {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "cortext"))
	engine = must(cortext.Open(ctx, filepath.Join(folder, "memory.db"), cortext.Options{}))
	return ctx, engine, func() {
		engine.Close()
		os.RemoveAll(folder)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
