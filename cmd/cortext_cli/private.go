package main

import (
	"fmt"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

// maxTagLines bounds the lines that open or close a level within one private
// block. Each makes all that is held be read again.
const maxTagLines = 100

// A privateBlock joins the lines that a <private> block spans into one, so that
// the engine sees the whole block and none of its lines is stored alone.
type privateBlock struct {
	held     lines.Line
	tagLines int
}

// add takes the next line, and returns a line once no block is open. After an
// error nobody can tell what is private, so no more may be stored.
func (p *privateBlock) add(line lines.Line) (whole lines.Line, ok bool, err error) {
	if line.Err != nil {
		return whole, false, fmt.Errorf("stopped at line %d: %w", line.Number, line.Err)
	}
	if p.open() {
		if public, open := cortext.Public("<private>" + string(line.Text) + "</private>"); public == "" && !open {
			return whole, false, nil // all private, and it leaves the depth as it was
		}
		if p.tagLines++; p.tagLines > maxTagLines || len(p.held.Text) > cortext.MaxTextBytes {
			return whole, false, fmt.Errorf("stopped at line %d: the <private> on line %d holds too many others; is it closed?", line.Number, p.held.Number)
		}
		line = lines.Line{Number: p.held.Number, Text: append(append(p.held.Text, '\n'), line.Text...)}
	}
	if _, open := cortext.Public(string(line.Text)); open {
		p.held = line
		return whole, false, nil
	}
	*p = privateBlock{}
	return line, true, nil
}

func (p *privateBlock) open() bool { return p.held.Text != nil }

// rest returns the line that opened a block which is still open.
func (p *privateBlock) rest() (lines.Line, bool) { return p.held, p.open() }

func (a *app) sayUnclosed(line lines.Line) {
	a.say("warning: the <private> on line %d is never closed, so nothing after it is stored", line.Number)
}
