package pages

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 16 << 20

// ErrNotAPage means that a file has no mark of a page.
var ErrNotAPage = errors.New("it was not written by export --markdown, or has lost the comment on its first line")

var (
	comment  = lazy(`(?s)\\.|<!--(.*?)-->`)
	bullet   = lazy(`^(?:[-*+](?:\s+|$))+(?:\[[ xX]\]\s+)?`)
	numbered = lazy(`^\d{1,3}[.)]\s+`)
	heading  = lazy(`^#{1,6}(?:\s|$)`)
	rule     = lazy(`^(?:[-=*_]\s*){3,}$`)
	fence    = lazy("^(?:`{3,}|~{3,})")
	citation = lazy(`\\?\([^()]*\d{4}\\?-\d\d\\?-\d\d,[^()]*#(\d+)\\?\)`)
	escaped  = lazy(`\\([[:punct:]])`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Read parses a file. It skips whatever stands before the title, such as an editor's front matter.
func Read(data []byte) (*Page, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	r := reader{line: 1}
	done := 0
	for _, match := range comment().FindAllStringSubmatchIndex(text, -1) {
		if match[2] < 0 {
			continue // an escape
		}
		r.take(text[done:match[0]])
		if done = match[0]; r.fence != "" && !strings.HasPrefix(text[match[2]:], "cortext") {
			continue // it is part of the code
		}
		if err := r.mark(strings.Fields(text[match[2]:match[3]])); err != nil {
			return nil, memory.Invalid("line %d: %v", r.line, err)
		}
		r.line, done = r.line+strings.Count(text[match[0]:match[1]], "\n"), match[1]
	}
	r.take(text[done:])
	if r.fence != "" {
		r.broken = r.start
	}
	r.end()
	switch {
	case r.Name == "":
		return nil, ErrNotAPage
	case !utf8.Valid(data):
		return nil, memory.Invalid("it is not valid UTF-8")
	case r.broken != 0:
		return nil, memory.Invalid("line %d: a comment, a code block or a merge conflict is left open", r.broken)
	}
	return &r.Page, nil
}

type reader struct {
	Page
	scope, kind string
	line        int
	broken      int // the line of something that makes the rest doubtful

	block     []string // the lines of an item or paragraph so far
	start     int
	isHeading bool
	fence     string // that opened the block, while it is code
	marked    bool   // the line so far has ended in a memory's mark
}

// take adds the text between two comments.
func (r *reader) take(text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 {
			r.line, r.marked = r.line+1, false
		}
		if r.takeCode(line, i > 0) {
			continue
		}
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "<<<<<<<") || strings.Contains(escaped().ReplaceAllString(line, ""), "<!--") {
			r.broken = r.line
		}
		lead := bullet().FindString(line)
		switch {
		case i == 0 && line == "", i == 0 && r.block != nil: // it goes on after a comment
		case line == "" && i == len(lines)-1: // the next comment has a line to itself
		case line == "", rule().MatchString(line):
			r.end()
			continue
		case heading().MatchString(line):
			r.end()
			r.isHeading = true
		case lead != "":
			r.end()
			line = line[len(lead):]
		case r.marked: // words that were added at the very end of a line belong to it
			r.Items[len(r.Items)-1].Text += " " + unescape(line)
			continue
		case r.block == nil || numbered().MatchString(r.block[0]) && numbered().MatchString(line):
			r.end()
		}
		if line == "" {
			continue
		}
		if r.block == nil {
			r.start = r.line
		}
		r.block = append(r.block, line)
	}
}

// takeCode adds a line, or the rest of one, if it is part of a fenced block. All of that is one item, as it was typed.
func (r *reader) takeCode(line string, whole bool) bool {
	bare := strings.TrimSpace(line)
	opening := fence().FindString(bare)
	switch {
	case r.fence == "" && (opening == "" || !whole || r.Name == "" || strings.Contains(bare[len(opening):], "`")):
		return false
	case r.fence == "":
		r.end()
		r.fence, r.start, r.block = opening, r.line, []string{line}
	case !whole:
		r.block[len(r.block)-1] += line
	case bare == opening && strings.HasPrefix(bare, r.fence):
		text := strings.Join(append(r.block, line), "\n")
		r.Items = append(r.Items, Item{Line: r.start, Text: text, Scope: r.scope, Kind: r.kind, laidOut: true})
		r.fence, r.block = "", nil
	default:
		r.block = append(r.block, line)
	}
	return true
}

// end closes a block that has no mark: somebody's own line, or their heading.
func (r *reader) end() {
	if r.isHeading && r.block != nil {
		r.block, r.start, r.kind = r.block[1:], r.start+1, ""
	}
	if item := r.item(); item.Words() != "" && r.Name != "" {
		item.Damaged, item.Text = item.ID != 0, numbered().ReplaceAllString(item.Text, "")
		item.laidOut = strings.HasPrefix(item.Text, "|") // a table
		r.Items = append(r.Items, item)
	}
}

// item empties the block into an item.
func (r *reader) item() Item {
	text := strings.Join(r.block, "\n")
	item := Item{Line: r.start, Scope: r.scope, Kind: r.kind}
	if all := citation().FindAllStringSubmatchIndex(text, -1); all != nil {
		last := all[len(all)-1]
		item.ID, _ = strconv.ParseInt(text[last[2]:last[3]], 10, 64) // the greatest, if it is too long
		text = strings.TrimSpace(text[:last[0]]) + text[last[1]:]
	}
	item.Text, r.block, r.isHeading = unescape(strings.TrimSpace(text)), nil, false
	return item
}

// mark closes a block by the words of its comment. Other people's comments are passed over.
func (r *reader) mark(words []string) (err error) {
	if len(words) == 0 || words[0] != "cortext" {
		return nil
	}
	if r.fence != "" {
		r.broken, r.fence = r.start, ""
	}
	item := r.item()
	switch fields := strings.Join(words[1:], " "); {
	case fields == "":
	case words[1] == "line" && r.Name != "":
		_, err = fmt.Sscanf(fields, "line %s %d %d", &item.UID, &item.Start, &item.End)
		if item.Damaged = item.ID == 0 && item.Text != ""; item.Line == 0 || item.Text == "" {
			item.Line = r.line
		}
		r.Items, r.marked = append(r.Items, item), true
	case words[1] == "under" && len(words) == 4:
		err = errors.Join(decode(words[2], &r.scope), decode(words[3], &r.kind))
	case words[1] == "page" && len(words) == 6 && r.Name == "":
		r.Edition, err = strconv.ParseInt(words[4], 10, 64)
		for id := range strings.SplitSeq(words[5], ",") {
			if n, _ := strconv.ParseInt(id, 10, 64); n != 0 {
				r.Written = append(r.Written, n)
			}
		}
		err = errors.Join(err, decode(words[2], &r.Name), decode(words[3], &r.scope))
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		return errors.New("a cortext comment was changed or moved")
	}
	return nil
}

func decode(word string, field *string) (err error) {
	*field, err = url.QueryUnescape(strings.TrimPrefix(word, "="))
	return err
}

func unescape(text string) string { return escaped().ReplaceAllString(text, "$1") }

// Words returns an item's text on one line, unless it is code or a table.
func (i Item) Words() string {
	if i.laidOut {
		return i.Text
	}
	return plain(i.Text)
}

// Says reports whether an item still has the words that were written for a text.
// A line may have been broken anywhere, as unspaced scripts are.
func (i Item) Says(text string) bool {
	text = plain(text)
	for line := range strings.SplitSeq(i.Text, "\n") {
		rest, same := strings.CutPrefix(text, plain(line))
		if !same {
			return false
		}
		text = strings.TrimPrefix(rest, " ")
	}
	return text == ""
}
