package pages

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// A Writer makes one file. Every string that it is given stays text.
type Writer struct {
	name, scope, title string
	edition            int64
	body               bytes.Buffer
	ids                []string
	inList             bool
}

// NewWriter starts the file with a name from [Namer], or [Index]. New lines under its title will go to scope.
func NewWriter(name, title, scope string, edition int64) *Writer {
	return &Writer{name: name, title: title, scope: scope, edition: edition}
}

// Heading adds one, under which new lines will go to a scope and have a kind.
func (w *Writer) Heading(level int, text, scope, kind string) {
	w.inList = false
	fmt.Fprintf(&w.body, "\n%s %s <!--cortext under %s %s-->\n", strings.Repeat("#", level), escape(text), encode(scope), encode(kind))
}

// Remark adds a paragraph that is no memory.
func (w *Writer) Remark(text string) {
	w.inList = false
	fmt.Fprintf(&w.body, "\n%s <!--cortext-->\n", escape(text))
}

// Link adds an item that leads to another file.
func (w *Writer) Link(text, name, remark string) {
	w.item(strings.TrimSpace(fmt.Sprintf("[%s](%s/%s) %s", escape(text), folder, url.PathEscape(name), escape(remark))) + " <!--cortext-->")
}

// Line adds a memory's words. The citation has a date, and ends with "#" and the ID.
func (w *Writer) Line(id int64, q Quote, text, citation string) {
	w.item(w.quote(id, q, text, citation))
}

// PartlyOutdated stands before a note that is shown beneath its correction.
const PartlyOutdated = "partly outdated by the above:"

// Beneath adds, under the last line, a note that it corrects only in part.
func (w *Writer) Beneath(id int64, q Quote, text, citation string) {
	fmt.Fprintf(&w.body, "  - %s <!--cortext--> %s\n", escape(PartlyOutdated), w.quote(id, q, text, citation))
}

func (w *Writer) quote(id int64, q Quote, text, citation string) string {
	w.ids = append(w.ids, strconv.FormatInt(id, 10))
	citation = strings.NewReplacer("(", "{", ")", "}", `\#`, "#").Replace(escape(citation)) // a speaker's name may have brackets
	return fmt.Sprintf("%s (%s) <!--cortext line %s %d %d-->", escape(text), citation, q.UID, q.Start, q.End)
}

func (w *Writer) item(text string) {
	if !w.inList {
		w.body.WriteByte('\n')
	}
	w.inList = true
	w.body.WriteString("- " + text + "\n")
}

// Bytes returns the file.
func (w *Writer) Bytes() []byte {
	return fmt.Appendf(nil, "# %s <!--cortext page %s %s %d %s-->\n%s",
		escape(w.title), encode(w.name), encode(w.scope), w.edition, cmp.Or(strings.Join(w.ids, ","), "0"), &w.body)
}

// encode makes one word of a mark's field, which has no "--" and is never empty.
func encode(field string) string {
	return "=" + strings.ReplaceAll(url.QueryEscape(field), "-", "%2D")
}

// plain returns text on one line, without the characters that command a terminal or reorder a line.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff'
	}), " ")
}

// escape returns Markdown that shows as text, wherever it is wrapped.
func escape(text string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(plain(text), " ") {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		first := b.Len() == 0
		for i, r := range word {
			rest := word[i+1:] // which matters only after ASCII
			switch {
			case strings.ContainsRune("\\`*_[]<>|~@#", r),
				r == '&' && strings.Contains(rest, ";"),
				strings.ContainsRune("-+=", r) && i == 0 && strings.Trim(rest, "-=") == "",
				r == ':' && strings.HasPrefix(rest, "//"),
				r == '.' && strings.HasSuffix(strings.ToLower(word[max(i-len("www"), 0):i]), "www"),
				(r == '.' || r == ')') && first && rest == "" && i > 0 && strings.Trim(word[:i], "0123456789") == "":
				b.WriteByte('\\')
			}
			b.WriteRune(r)
		}
	}
	return b.String()
}
