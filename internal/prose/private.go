package prose

import "strings"

// The tags, less any spaces or attributes before their ">".
const openTag, closeTag = "<private", "</private"

// longestTag bounds the attributes, and so the work for each ">".
const longestTag = 256

// Public returns text without anything from <private> to its </private>. Tags
// may be in any letter case, have attributes, and nest. If one is never closed, the rest of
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
			if size := tagAtEnd(r.kept, openTag); size > 0 {
				r.kept, r.depth = r.kept[:len(r.kept)-size], 1
			}
		case tagAtEnd(line[:i+1], openTag) > 0:
			r.depth++
		case tagAtEnd(line[:i+1], closeTag) > 0:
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
		if tagAtEnd(part, openTag) > 0 {
			return true
		}
	}
	return false
}

// tagAtEnd returns the size of the tag with which text ends, or 0. What follows its name
// must be spaces or hold an "=": "<private key>" is a placeholder, and closes nowhere.
func tagAtEnd[T string | []byte](text T, name string) int {
	end := len(text) - 1
	if end < 0 || text[end] != '>' {
		return 0
	}
	for start := end - 1; start >= max(end-longestTag, 0) && text[start] != '>' && text[start] != '\n'; start-- {
		if text[start] != '<' {
			continue
		}
		tag := string(text[start:end])
		if len(tag) < len(name) || !strings.EqualFold(tag[:len(name)], name) {
			return 0
		}
		if rest := tag[len(name):]; strings.Trim(rest, " \t") == "" || rest[0] == ' ' && strings.Contains(rest, "=") {
			return len(tag) + 1
		}
		return 0
	}
	return 0
}
