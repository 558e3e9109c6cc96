package history

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cortext/cortext/internal/lines"
)

const (
	// headBytes is how much of a file is looked at to tell its form.
	headBytes = 64 << 10
	// longestValue bounds one conversation in a JSON document, which is held whole.
	longestValue = 128 << 20
)

// recognise reads a file as what its beginning shows it to be.
func (im *Importer) recognise(ctx context.Context, in input) error {
	buffered := bufio.NewReaderSize(transform.NewReader(in.Reader, unicode.BOMOverride(transform.Nop)), headBytes)
	peeked, err := buffered.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) && len(peeked) == 0 {
		return err
	}
	in.Reader = buffered
	head := strings.TrimSpace(string(peeked))
	r := &reader{Importer: im, ctx: ctx, input: in}
	switch first, rest, _ := strings.Cut(head, "\n"); {
	case head == "" && len(peeked) < headBytes:
		return nil
	case isExport(head):
		return im.export(ctx, in)
	case strings.HasPrefix(head, "[") && strings.IndexAny(strings.TrimSpace(head[1:]), "{]") == 0:
		err = r.document(true)
	case strings.HasPrefix(head, "{") && rest != "" && !json.Valid([]byte(first)) && !strings.HasPrefix(rest, `{"`):
		err = r.document(false)
	case strings.HasPrefix(head, "{") || strings.HasPrefix(rest, `{"`) && !isTranscript(head, false):
		err = r.jsonLines()
	case isTranscript(head, in.found):
		err = r.transcript()
	default:
		err = ErrUnknownFormat
	}
	return r.finish(err)
}

// isExport reports whether some line has a memory's uid.
func isExport(head string) bool {
	for line := range strings.Lines(head) {
		if line[0] == '{' && isMemory(gjson.Get(line, "uid"), gjson.Get(line, "scope")) {
			return true
		}
	}
	return false
}

// isMemory reports whether two fields of an object show it to be a record of an export.
func isMemory(uid, scope gjson.Result) bool {
	const uidDigits = 32
	return len(uid.Str) == uidDigits && scope.Exists()
}

// jsonLines reads a value from each line. A last line that is cut short is still being written.
func (r *reader) jsonLines() error {
	cut := 0
	for line, err := range lines.Read(r.input) {
		if err := cmp.Or(err, r.err, r.ctx.Err()); err != nil {
			return err
		}
		if cut != 0 {
			r.malformed(cut)
		}
		switch cut = 0; {
		case line.Err != nil:
			r.skip(TooLong)
		case json.Valid(line.Text):
			r.value(gjson.ParseBytes(line.Text))
		case errors.Is(json.NewDecoder(bytes.NewReader(line.Text)).Decode(new(struct{})), io.ErrUnexpectedEOF):
			cut = line.Number
		default:
			r.malformed(line.Number)
		}
	}
	if cut != 0 {
		r.skip(Torn)
	}
	return nil
}

// document reads JSON values that may span lines: the elements of an array, or else one after another.
func (r *reader) document(array bool) error {
	limited := &io.LimitedReader{R: r.input, N: longestValue}
	dec := json.NewDecoder(limited)
	var err error
	if array {
		_, err = dec.Token()
	}
	for err == nil && dec.More() {
		var raw json.RawMessage
		if err = cmp.Or(dec.Decode(&raw), r.err, r.ctx.Err()); err == nil {
			limited.N = longestValue
			r.value(gjson.ParseBytes(raw))
		}
	}
	if err == nil && array {
		_, err = dec.Token()
	}
	if err == nil {
		if _, err = dec.Token(); errors.Is(err, io.EOF) && limited.N > 0 {
			return nil
		}
		err = cmp.Or(err, errors.New("the JSON goes on after its end"))
	}
	switch _, syntax := errors.AsType[*json.SyntaxError](err); {
	case limited.N <= 0:
		return fmt.Errorf("one conversation is longer than %d MiB", longestValue>>20)
	case syntax:
		return fmt.Errorf("the JSON is malformed after byte %d", dec.InputOffset())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON is cut short after byte %d", dec.InputOffset())
	}
	return err
}

// An object is the fields of a JSON object. One that is missing reads as empty.
type object = map[string]gjson.Result

// first returns the first of some fields that has a value.
func first(o object, names ...string) gjson.Result {
	for _, name := range names {
		if v := o[name]; v.Type != gjson.Null && v.Raw != `""` {
			return v
		}
	}
	return gjson.Result{}
}

// value reads a line, or an element of a document, as what its fields show it to be.
func (r *reader) value(v gjson.Result) {
	switch o := v.Map(); {
	case isMemory(o["uid"], o["scope"]): // as messages, those without a speaker would be dropped, and all would lose their corrections
		r.err = cmp.Or(r.err, errors.New("this is an export that was reformatted: it must have one memory on each line"))
	case o["mapping"].IsObject():
		r.chatGPT(o)
	case o["chat_messages"].IsArray():
		r.claudeAI(o)
	case o["payload"].IsObject() && o["type"].Exists() && (r.format == Codex || isCodexType(o["type"].Str)):
		r.codex(o)
	case o["type"].Exists() && (o["sessionId"].Exists() && !o["role"].Exists() || o["message"].Get("role").Exists() || o["leafUuid"].Exists()):
		r.claudeCode(o)
	case o["conversations"].Get("0.mapping").Exists(), o["conversations"].Get("0.chat_messages").Exists(), o["conversations"].Get("0.messages").Exists():
		for _, conversation := range o["conversations"].Array() {
			r.value(conversation)
		}
	case first(o, listFields...).IsArray():
		r.messages(o)
	case isMessage(o):
		r.message(o)
	default:
		r.skip(Record)
	}
}
