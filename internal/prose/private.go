package prose

import "strings"

const openTag, closeTag = "<private>", "</private>"

// Public returns text without anything from <private> to its </private>. Tags
// may be in any letter case and may nest. If one is never closed, the rest of
// the text is removed and open is true. Text without a tag is returned as it is.
//
// The result holds no opening tag: one that a removal splices together counts
// like any other.
func Public(text string) (public string, open bool) {
	if !hasOpenTag(text) {
		return text, false
	}
	kept := make([]byte, 0, len(text))
	depth := 0
	for i := range len(text) {
		switch {
		case depth == 0:
			kept = append(kept, text[i])
			if text[i] == '>' && endsWith(kept, openTag) {
				kept, depth = kept[:len(kept)-len(openTag)], 1
			}
		case text[i] != '>':
		case endsWith(text[:i+1], openTag):
			depth++
		case endsWith(text[:i+1], closeTag):
			depth--
		}
	}
	return string(kept), depth > 0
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
