// Go times recalls through the Go package, for tests/bench/bindings.py, which describes what it reads and writes.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/cortext/cortext/cortext"
)

func main() {
	ctx := context.Background()
	e, err := cortext.Open(ctx, os.Args[1], cortext.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		var q cortext.Query
		if err := json.Unmarshal(in.Bytes(), &q); err != nil {
			log.Fatal(err)
		}
		start := time.Now()
		if _, err := e.Recall(ctx, q); err != nil {
			log.Fatal(err)
		}
		fmt.Println(time.Since(start).Seconds() * 1000)
	}
}
