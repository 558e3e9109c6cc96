package lines

import (
	"encoding/json"
	"io"
)

// NewEncoder returns an encoder of a value a line. It leaves <, > and & as they are, since code is full of them.
func NewEncoder(w io.Writer) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc
}
