package main

import (
	"bytes"
	"fmt"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

// A privateBlock joins the lines that a <private> block spans into one, less the
// block, so that none of them is stored alone.
type privateBlock struct {
	redactor cortext.Redactor
	held     lines.Line
	open     bool
}

// add takes the next line, and returns a line once no block is open. After an
// error nobody can tell what is private, so no more may be stored.
func (p *privateBlock) add(line lines.Line) (whole lines.Line, ok bool, err error) {
	if line.Err != nil {
		return whole, false, fmt.Errorf("stopped at line %d: %w", line.Number, line.Err)
	}
	if !p.open {
		p.held.Number = line.Number
	}
	if p.held.Text, p.open = p.redactor.Add(line.Text); !p.open {
		return p.line(), true, nil
	}
	if len(p.held.Text) > cortext.MaxTextBytes {
		err = fmt.Errorf("stopped at line %d: the text from line %d on is longer than %d bytes", line.Number, p.held.Number, cortext.MaxTextBytes)
	}
	return whole, false, err
}

// line returns the public text so far. If there is none, an empty block tells the
// engine that the line was private and not blank.
func (p *privateBlock) line() lines.Line {
	if len(bytes.TrimSpace(p.held.Text)) == 0 {
		return lines.Line{Number: p.held.Number, Text: []byte("<private></private>")}
	}
	return p.held
}

func (a *app) sayUnclosed(p *privateBlock) {
	a.say("warning: the <private> on line %d is never closed, so nothing after it is stored", p.held.Number)
}
