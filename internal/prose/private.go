package prose

import "strings"

const openTag, closeTag = "<private>", "</private>"

// Public returns text without anything from <private> to its </private>. Tags
// may be in any letter case and may nest. If one is never closed, the rest of
// the text is removed. Text without a tag is returned as it is.
//
// The result holds no opening tag: one that a removal splices together counts
// like any other.
func Public(text string) string {
	if !hasOpenTag(text) {
		return text
	}
	public, _ := new(Redactor).Add([]byte(text))
	return string(public)
}

// A Redactor is [Public] for a stream of lines, in which a private part may span
// several. It holds nothing private. The zero Redactor is ready for use.
type Redactor struct {
	kept  []byte
	depth int
}

// Add takes the next line, and returns what is public of it and of the earlier
// lines that a private part joins to it. If that part is still open, the text
// is unfinished and valid only until the next call. Otherwise it is the caller's.
func (r *Redactor) Add(line []byte) (public []byte, open bool) {
	for i, c := range line {
		switch {
		case r.depth == 0:
			r.kept = append(r.kept, c)
			if c == '>' && endsWith(r.kept, openTag) {
				r.kept, r.depth = r.kept[:len(r.kept)-len(openTag)], 1
			}
		case c != '>':
		case endsWith(line[:i+1], openTag):
			r.depth++
		case endsWith(line[:i+1], closeTag):
			r.depth--
		}
	}
	if public, open = r.kept, r.depth > 0; !open {
		r.kept = nil
	}
	return public, open
}

func hasOpenTag(text string) bool {
	for part := range strings.SplitAfterSeq(text, ">") {
		if endsWith(part, openTag) {
			return true
		}
	}
	return false
}

func endsWith[T string | []byte](text T, tag string) bool {
	return len(text) >= len(tag) && strings.EqualFold(string(text[len(text)-len(tag):]), tag)
}
