// Command dump shows the Python checks in the folder above what our packages compute.
//
//	dump fetch NAME    print the path of a known model's GGUF file
//	dump tokens GGUF   for each JSON string on stdin, print its token ids as a JSON list
//	dump captions GGUF the same, as the picture model cuts it
//	dump tensors GGUF  write every tensor as little-endian float32, in the order of the file
package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/tokenizer"
)

var errUsage = errors.New("usage: dump fetch NAME | tokens GGUF | captions GGUF | tensors GGUF")

func main() {
	out := bufio.NewWriter(os.Stdout)
	if err := errors.Join(run(out, os.Args[1:]), out.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "dump:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, args []string) error {
	if len(args) != 2 {
		return errUsage
	}
	if args[0] == "fetch" {
		return fetch(out, args[1])
	}
	f, err := gguf.Open(args[1])
	if err != nil {
		return err
	}
	defer f.Close()
	switch args[0] {
	case "tokens":
		return tokens(out, f, textIDs)
	case "captions":
		return tokens(out, f, (*tokenizer.Tokenizer).Caption)
	case "tensors":
		return tensors(out, f)
	}
	return errUsage
}

func fetch(out io.Writer, name string) error {
	cache, err := hub.Default()
	if err != nil {
		return err
	}
	path, err := cache.Fetch(context.Background(), name)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, path)
	return err
}

func textIDs(t *tokenizer.Tokenizer, text string) (ids []int32) {
	for _, token := range t.Append(nil, text) {
		ids = append(ids, token.ID)
	}
	return ids
}

func tokens(out io.Writer, f *gguf.File, ids func(*tokenizer.Tokenizer, string) []int32) error {
	table, err := tokenizer.Compile(f)
	if err != nil {
		return err
	}
	t, err := tokenizer.Load(table)
	if err != nil {
		return err
	}
	decoder, encoder := json.NewDecoder(os.Stdin), json.NewEncoder(out)
	for decoder.More() {
		var text string
		if err := decoder.Decode(&text); err != nil {
			return err
		}
		if err := encoder.Encode(append([]int32{}, ids(t, text)...)); err != nil {
			return err
		}
	}
	return nil
}

func tensors(out io.Writer, f *gguf.File) error {
	for _, name := range f.TensorNames() {
		t, err := f.Tensor(name)
		if err != nil {
			return err
		}
		if err := binary.Write(out, binary.LittleEndian, t.Floats()); err != nil {
			return err
		}
	}
	return nil
}
