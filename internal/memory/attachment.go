package memory

// The modalities.
const (
	Text  = "text"
	Image = "image"
	Audio = "audio"
)

// An Attachment describes the picture or recording that a memory was made from.
type Attachment struct {
	// SHA256 is the hash of the original, in hexadecimal.
	SHA256 string `json:"sha256"`
	// Name is that of the file that it came from, without the folder.
	Name string `json:"name,omitempty"`
	// MIME and Bytes describe the original, and are empty unless it was kept.
	MIME  string `json:"mimetype,omitempty"`
	Bytes int64  `json:"bytes,omitempty"`
	// Seconds is the length of a recording, and Language the code of what is spoken in it.
	Seconds  float64 `json:"seconds,omitempty"`
	Language string  `json:"language,omitempty"`
	// Cues are the sentences of the transcript, in order. Any text before them is the caption.
	Cues []Span `json:"cues,omitempty"`
	// Pending says that its model has yet to see it, so that only its caption finds it.
	Pending bool `json:"pending,omitempty"`
	// Captured says, of a pending recording, that the transcript is to be redacted.
	Captured bool `json:"captured,omitempty"`
}

// Kept reports whether there is an original to read.
func (a *Attachment) Kept() bool { return a != nil && a.Bytes > 0 }

// A Span is a stretch of a memory's text, in bytes, and if that was spoken, of its recording, in seconds.
type Span struct {
	Start int     `json:"start"`
	End   int     `json:"end"`
	From  float64 `json:"from,omitempty"`
	To    float64 `json:"to,omitempty"`
}

// Spoken reports whether m has a transcript.
func (m *Memory) Spoken() bool { return m.Media != nil && len(m.Media.Cues) > 0 }

// Caption returns m's text without any transcript.
func (m *Memory) Caption() string {
	if !m.Spoken() {
		return m.Text
	}
	return m.Text[:max(m.Media.Cues[0].Start-1, 0)] // less the line break
}

// Exhibit returns the hash of the picture or sound that m shows. It is empty for
// text and for speech, which say all that they have to say in words.
func (m *Memory) Exhibit() string {
	if m.Media == nil || m.Modality == Text || m.Spoken() {
		return ""
	}
	return m.Media.SHA256
}

// Standing tells apart memories that have the same words but are no copies of each other.
func (m *Memory) Standing() string {
	switch {
	case m.Overheard:
		return m.Exhibit() + "\x00overheard"
	case m.IsPassage():
		return m.Exhibit() + "\x00passage" + m.Home()
	}
	return m.Exhibit()
}

// A Likeness is a picture or a recording with its cosine to what was looked for.
type Likeness struct {
	Card   *Card
	Cosine float32
}
