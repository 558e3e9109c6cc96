package documents

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

func TestMain(m *testing.M) {
	Serve()
	m.Run()
}

// selfContained is a PDF whose catalogue is said to lie in a stream that is itself.
const selfContained = "%PDF-1.5\n2 0 obj\n<< /Type /XRef /Size 2 /W [1 1 1] /Root 1 0 R /Length 6 >>\nstream\n\x00\x00\x00\x02\x01\x00\nendstream\nendobj\n" +
	"startxref\n9\n%%EOF\n"

func TestAReaderSurvivesAnyFile(t *testing.T) {
	folder, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside.txt")
	for name, text := range map[string]string{
		"good.txt": "fine", "abort.kt": "val a =\n" + strings.Repeat("\"${\n", 2000), "overflow.pdf": selfContained,
		"slow.md": strings.Repeat(">", 3<<20), "bad.docx": "no",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.WriteFile(outside, []byte("no"), 0o600), os.Symlink(outside, filepath.Join(folder, "link.txt"))); err != nil {
		t.Fatal(err)
	}
	var r Reader
	defer r.Close()
	for name, want := range map[string]string{
		"abort.kt": "crashed", "overflow.pdf": "crashed", "slow.md": "too long", "bad.docx": "damaged", "link.txt": "escapes", "none.txt": "no such file",
	} {
		if name == "slow.md" {
			r.patience = time.Millisecond
		}
		_, err := r.Read(t.Context(), folder, name)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, memory.ErrInvalid) != (want == "damaged") {
			t.Errorf("%s gave %v, want %q", name, err, want)
		}
		r.patience = 0
		if content, err := r.Read(t.Context(), folder, "good.txt"); shown(content) != "1| fine" || content.Time.IsZero() {
			t.Errorf("after %s, got %+v, error %v", name, content, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Read(ctx, folder, "slow.md"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}
