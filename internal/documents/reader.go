package documents

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime/debug"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// A Reader reads files in a child process, which is this program again. Some
// files make a grammar abort, or a parser overflow its stack or never return,
// and nothing less than another process survives those.
//
// The zero Reader is ready. It is for one goroutine, and must be closed.
type Reader struct {
	child    *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	patience time.Duration // for one file, if not the default
}

const (
	// childVariable is set in the child's environment.
	childVariable   = "CORTEXT_DOCUMENT_READER"
	defaultPatience = 2 * time.Minute
	tooSlow         = 75 // the child's exit status; 2 is a panic's, and 3 an abort's on Windows
	maxStackBytes   = 256 << 20
)

type request struct {
	Folder, Name string
	Patience     time.Duration
}

type reply struct {
	Content
	Error   string
	Invalid bool
}

// Read splits a file, whose name tells its format. The name starts from a folder,
// out of which no link may lead. Where the fault is sure to be in the content, the
// error matches [memory.ErrInvalid]. No error names or quotes the file.
func (r *Reader) Read(ctx context.Context, folder, name string) (Content, error) {
	if r.child == nil {
		if err := r.start(); err != nil {
			return Content{}, fmt.Errorf("start its reader: %w", err)
		}
	}
	child := r.child
	defer context.AfterFunc(ctx, func() { _ = child.Process.Kill() })()
	var answer reply
	err := r.requests.Encode(request{folder, name, cmp.Or(r.patience, defaultPatience)})
	if err == nil {
		err = r.replies.Decode(&answer)
	}
	if err != nil {
		if r.Close(); child.ProcessState.ExitCode() == tooSlow {
			return Content{}, errors.New("reading it took too long")
		}
		return Content{}, cmp.Or(ctx.Err(), errors.New("it crashed its parser"))
	}
	switch {
	case answer.Invalid:
		return Content{}, memory.Invalid("%s", answer.Error)
	case answer.Error != "":
		return Content{}, errors.New(answer.Error)
	}
	return answer.Content, nil
}

func (r *Reader) start() error {
	if os.Getenv(childVariable) != "" {
		return errors.New("the program did not call Serve")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(program) //nolint:noctx // it outlives the call, and each Read watches its own context
	child.Env = append(os.Environ(), childVariable+"=1")
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err = cmp.Or(inErr, outErr); err == nil {
		err = child.Start()
	}
	if err == nil {
		r.child, r.requests, r.replies = child, gob.NewEncoder(in), gob.NewDecoder(out)
	}
	return err
}

// Close ends the child, if there is one.
func (r *Reader) Close() {
	if r.child != nil {
		_, _ = r.child.Process.Kill(), r.child.Wait() // it has nothing to save
		r.child = nil
	}
}

// Serve must be the first call of a program that uses a [Reader]. In a Reader's child it never returns.
func Serve() {
	if os.Getenv(childVariable) == "" {
		return
	}
	debug.SetMaxStack(maxStackBytes)
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // the PDF library prints some of its complaints
	for {
		var q request
		if requests.Decode(&q) != nil {
			os.Exit(0)
		}
		timer := time.AfterFunc(q.Patience, func() { os.Exit(tooSlow) })
		content, err := open(q.Folder, q.Name)
		timer.Stop()
		answer := reply{Content: content, Invalid: errors.Is(err, memory.ErrInvalid)}
		if named, ok := errors.AsType[*fs.PathError](err); ok {
			err = named.Err
		}
		if err != nil {
			answer.Error = err.Error()
		}
		if replies.Encode(answer) != nil {
			os.Exit(1)
		}
	}
}

func open(folder, name string) (Content, error) {
	file, err := os.OpenInRoot(folder, name)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Content{}, err
	}
	content, err := split(name, file, info.Size())
	if content.Time.Unix() <= 0 {
		content.Time = info.ModTime()
	}
	return content, err
}
