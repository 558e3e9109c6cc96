package capture

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// signalGrace is how long after a child's death Ctrl-C may reach us. It goes to
	// both at once, and is no failure of the child.
	signalGrace = 200 * time.Millisecond
	// keptLines of a child's complaints explain its failure.
	keptLines = 3
)

// A child is a program whose output is being read. Read reports its failure in
// place of the end of its output.
type child struct {
	output *bufio.Reader
	kill   context.CancelFunc
	exited chan struct{}
}

// startChild runs a program until ctx ends, and returns when it has written its
// first byte. For each line of its stderr, complaint returns what is worth quoting.
func startChild(ctx context.Context, complaint func(line string) string, program string, args ...string) (io.ReadCloser, error) {
	ctx, kill := context.WithCancel(ctx)
	output, stdout := io.Pipe()
	log, stderr := io.Pipe()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, time.Second
	c := &child{output: bufio.NewReader(output), kill: kill, exited: make(chan struct{})}
	context.AfterFunc(ctx, func() { stdout.CloseWithError(ctx.Err()) })

	complaints := make(chan string, 1)
	go func() { complaints <- lastLines(log, complaint) }()
	go func() {
		defer close(c.exited)
		err := cmd.Run()
		stderr.Close()
		last := <-complaints
		if err != nil {
			select {
			case <-ctx.Done():
				err = ctx.Err()
			case <-time.After(signalGrace):
				err = fmt.Errorf("%s: %s", filepath.Base(program), cmp.Or(last, err.Error()))
			}
		}
		stdout.CloseWithError(err)
	}()
	if _, err := c.output.Peek(1); err != nil && err != io.EOF {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *child) Read(p []byte) (int, error) { return c.output.Read(p) }

// Close returns when the program has gone, and its device is free.
func (c *child) Close() error {
	c.kill()
	<-c.exited
	return nil
}

// lastLines reads a log to its end.
func lastLines(log io.Reader, complaint func(string) string) string {
	var kept []string
	for lines := bufio.NewReader(log); ; {
		part, _, err := lines.ReadLine()
		if err != nil {
			return strings.Join(kept, "; ")
		}
		if line := complaint(strings.TrimSpace(string(part))); line != "" {
			kept = append(kept[max(len(kept)+1-keptLines, 0):], line)
		}
	}
}
