package packet

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/cortext/cortext/cortext"
)

// Content is a memory's text or original.
type Content struct {
	Data []byte `json:"base64"`
	Size int    `json:"size_bytes"`
}

// contentOf returns the type of a memory's content, and the content if that is its text.
func contentOf(m *cortext.Memory) (mimetype string, content []Content) {
	if m.Media != nil {
		return m.Media.MIME, []Content{}
	}
	return "text/plain", []Content{{[]byte(m.Text), len(m.Text)}}
}

// contentOverhead bounds the JSON around one original's base64.
const contentOverhead = len(`{"base64":"","size_bytes":9999999999}`)

// AddOriginals gives memories their originals as content, for as long as the
// packet's JSON stays within limit bytes: first the hits, then working memory from
// the newest. It passes over one that cannot be read, since the signal is stored already.
func (j *JSON) AddOriginals(ctx context.Context, e *cortext.Engine, limit int) {
	var wanted []*Memory
	for i := range j.Retrieved {
		wanted = append(wanted, &j.Retrieved[i])
	}
	for i := range slices.Backward(j.Working) {
		wanted = append(wanted, &j.Working[i])
	}
	if wanted = slices.DeleteFunc(wanted, func(m *Memory) bool { return !m.Media.Kept() }); len(wanted) == 0 {
		return
	}
	rest, _ := json.Marshal(j) // if it fails, so does sending it
	room := limit - len(rest)
	for _, m := range wanted {
		var original bytes.Buffer
		size := base64.StdEncoding.EncodedLen(int(m.Media.Bytes)) + contentOverhead
		if size <= room && e.Original(ctx, cortext.Filter{Scope: cortext.ScopeOf(m.Scope)}, m.ID, &original) == nil {
			m.Content, room = []Content{{original.Bytes(), original.Len()}}, room-size
		}
	}
}
