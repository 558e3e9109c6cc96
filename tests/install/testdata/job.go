// Job remembers each argument but the last, which it asks.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cortext/cortext/cortext"
)

func main() {
	if err := run(context.Background(), os.Args[1:len(os.Args)-1], os.Args[len(os.Args)-1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, notes []string, question string) error {
	fmt.Println(cortext.Version)
	engine, err := cortext.Open(ctx, "memory.db", cortext.Options{})
	if err != nil {
		return err
	}
	defer engine.Close()
	for _, text := range notes {
		if _, err := engine.Remember(ctx, cortext.Note{Text: text}); err != nil {
			return err
		}
	}
	result, err := engine.Recall(ctx, cortext.Query{Text: question, Top: 2})
	for _, hit := range result.Hits {
		fmt.Println(hit.ID, "superseded by", hit.SupersededBy)
	}
	return err
}
