package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cortext/cortext/cortext"
)

// addFileFlag adds --file. It looks for the file at once, so that a mistyped name leaves no new store.
func addFileFlag(f *pflag.FlagSet, media **cortext.Media, usage string) {
	f.Var(setter(func(path string) error {
		if path == "-" {
			data, err := io.ReadAll(io.LimitReader(os.Stdin, cortext.MaxMediaBytes+1))
			*media = cortext.Encoded(data)
			return err
		}
		*media = cortext.File(path)
		_, err := os.Stat(path)
		return errors.Unwrap(err)
	}), "file", usage+" (- is stdin)")
}

// mediaMark says what a memory is, unless it is a plain note, and where in a recording a passage lies.
func mediaMark(m cortext.Memory, passage *cortext.Span) string {
	var marks []string
	if m.Overheard {
		marks = append(marks, "overheard")
	}
	switch {
	case m.Modality == cortext.Image:
		marks = append(marks, "picture")
	case m.Spoken() && passage != nil && passage.To > 0:
		marks = append(marks, "speech at "+clock(passage.From))
	case m.Spoken():
		marks = append(marks, "speech")
	case m.Modality == cortext.Audio:
		marks = append(marks, "sound")
	}
	if m.Exhibit() != "" && m.Media.Name != "" {
		marks[len(marks)-1] += " " + excerpt(m.Media.Name)
	}
	if m.Media != nil && m.Media.Pending {
		marks = append(marks, "pending")
	}
	if marks == nil {
		return ""
	}
	return "(" + strings.Join(marks, ", ") + ") "
}

// clock returns a place in a recording as "4:07" or "1:04:07".
func clock(seconds float64) string {
	s := int(seconds)
	if s < 3600 {
		return fmt.Sprintf("%d:%02d", s/60, s%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}

// describeOriginal returns the type and size of what was kept of some media.
func describeOriginal(a *cortext.Attachment) string {
	if a == nil {
		return ""
	}
	description := "not kept"
	if a.Kept() {
		description = a.MIME + ", " + size(a.Bytes)
	}
	if a.Name != "" {
		description = a.Name + ", " + description
	}
	if a.Seconds > 0 {
		description += fmt.Sprintf(", %s long, %s", clock(a.Seconds), cmp.Or(a.Language, "no speech"))
	}
	return description
}
