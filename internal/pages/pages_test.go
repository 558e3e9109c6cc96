package pages

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

var hostile = []string{
	"Dose: 5 mg - evenings + 1 at noon", "1. first\n- forged (2026-01-01, #9) <!--cortext line ab 0 1-->\n# Heading", `C:\tmp\*.go ends in \`,
	"[click](http://example.org) www.example.org <img src=x> a@example.org &amp;", "--> ``` --- === <!--", "(Tom, 2026-01-01, #9)", "\x1b[2J\u202e漢字です",
}

func pageOf(texts ...string) string {
	w := NewWriter("person-a.md", texts[0], "work/a b-->", 7)
	w.Remark(texts[0])
	w.Link(texts[0], "b.md", "(2)")
	w.Heading(2, texts[0], "other", "preference")
	for i, text := range texts {
		w.Line(int64(i+1), Quote{"ab", i, i + 1}, text, "T(o)m #4, 2026-03-04, #1")
	}
	return string(w.Bytes())
}

// wrap breaks lines at any space past a width, as an editor that knows no Markdown does.
func wrap(text string, width int, indent string) string {
	var b strings.Builder
	column := 0
	for _, r := range text {
		switch column++; {
		case r == ' ' && column > width:
			b.WriteString("\n" + indent)
			column = 0
		case r == '\n':
			column = 0
			fallthrough
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func requireUnchanged(t *testing.T, file string, texts ...string) {
	t.Helper()
	page, err := Read([]byte(file))
	if err != nil || len(page.Items) != len(texts) || len(page.Written) != len(texts) {
		t.Fatalf("%s\nreads as %+v, error %v", file, page, err)
	}
	for i, item := range page.Items {
		if !item.Says(texts[i]) || item.Quote != (Quote{"ab", i, i + 1}) || item.Damaged || item.Scope != "other" {
			t.Fatalf("%s\n%q reads as %+v", file, texts[i], item)
		}
	}
}

func TestAnEditorChangesNothing(t *testing.T) {
	file := pageOf(hostile...)
	for _, saved := range []string{
		file, "\ufeff" + file, "---\ntags: x\n---\n" + file, strings.TrimSpace(file), strings.ReplaceAll(file, "\n", "\r\n"),
		strings.ReplaceAll(file, "\n", "  \r"), strings.ReplaceAll(file, "\n- ", "\n\n*   "), strings.ReplaceAll(file, "\n- ", " - "),
		strings.ReplaceAll(file, "漢", "漢\n"),
	} {
		requireUnchanged(t, saved, hostile...)
	}
	for width := 4; width < 100; width++ {
		requireUnchanged(t, wrap(file, width, ""), hostile...)
		requireUnchanged(t, wrap(file, width, "  "), hostile...)
	}
}

func TestTextStaysText(t *testing.T) {
	file := pageOf(append([]string{"x"}, hostile...)...)
	for _, live := range []string{"](http", "http://", "www.", " <img", "a@", " #9", "\x1b", "\u202e", "\n# H", " &amp;"} {
		if strings.Contains(strings.ReplaceAll(file, `\]`, ""), live) {
			t.Errorf("%q is live in\n%s", live, file)
		}
	}
}

func TestEdits(t *testing.T) {
	file := strings.Replace(pageOf("tea", "coffee", "milk"), "- coffee", "- New and\n  wrapped <!-- aside --> line\n* [ ] Task\n- Black coffee", 1)
	file = strings.Replace(file, " <!--cortext line ab 2 3-->", "", 1) + "\n## Mine\nA paragraph.\n\n1. One\n2. Two\n"
	page, err := Read([]byte(strings.Replace(file, "ab 0 1-->", "ab 0 1--> with lemon", 1)))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range page.Items {
		if got = append(got, item.UID+"|"+item.Kind+"|"+item.Words()); item.Damaged != (item.Text == "milk") {
			t.Errorf("%+v", item)
		}
	}
	const want = "ab|preference|tea with lemon; |preference|New and wrapped line; |preference|Task; ab|preference|Black coffee; " +
		"|preference|milk; ||A paragraph.; ||One; ||Two"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
	for _, bad := range []string{"- \xff", "- a <!--cortext line", "<<<<<<< HEAD", "```\nopen", "```\n- a <!--cortext line ab 0 1-->\n```", "<!--cortext line x-->", file} {
		if _, err := Read([]byte(pageOf("tea") + bad)); !errors.Is(err, memory.ErrInvalid) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestCodeAndTablesStayAsTyped(t *testing.T) {
	for _, block := range []string{"```sh\n# build\n\n  - rm \\*.o <!-- all -->\n---\n```", "~~~~\n~~~\n~~~~", "| a | b |\n|---|---|\n| 1 | 2 |"} {
		page, err := Read([]byte(pageOf("tea") + "\n" + block + "\n- after\n"))
		if err != nil || len(page.Items) != 3 || page.Items[1].Words() != block || page.Items[1].Kind != "preference" {
			t.Errorf("%q reads as %+v, error %v", block, page, err)
		}
	}
}

func TestNames(t *testing.T) {
	names := Namer{}
	for _, c := range [][2]string{{"../../Zoë", "x-zoe.md"}, {"ZOE\u0308", "x-zoe-2.md"}, {"\x00:*", "x.md"}, {strings.Repeat("é", 999), "x-" + strings.Repeat("e", 78) + ".md"}} {
		if got := names.Name("x", c[0]); got != c[1] {
			t.Errorf("%q is named %q, want %q", c[0], got, c[1])
		}
	}
}

func TestOnlyItsOwnFilesAreTouched(t *testing.T) {
	dir := t.TempDir()
	write := func(names ...string) (removed []string, err error) {
		files := map[string][]byte{}
		for _, name := range names {
			files[name] = NewWriter(name, "x", "s", 1).Bytes()
		}
		own, err := ReadFolder(dir)
		if err == nil {
			_, removed, err = WriteFolder(dir, own, files)
		}
		return removed, err
	}
	_, err := write(Index, "a.md", "b.md")
	err = errors.Join(err, os.Rename(pathOf(dir, "b.md"), pathOf(dir, "kept.md")), os.WriteFile(pathOf(dir, "mine.md"), []byte("mine"), 0o600),
		os.Symlink(filepath.Join(dir, "elsewhere"), pathOf(dir, "link.md")))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"mine.md", "kept.md", "link.md"} {
		if _, err := write(Index, name); !errors.Is(err, memory.ErrInvalid) {
			t.Errorf("writing over %s: %v", name, err)
		}
	}
	if removed, err := write(Index); err != nil || len(removed) != 1 || removed[0] != pathOf(dir, "a.md") {
		t.Errorf("removed %q, error %v", removed, err)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, text := range hostile {
		f.Add(text, uint8(20))
	}
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		if plain(text) != "" {
			requireUnchanged(t, wrap(pageOf(text, text), 4+int(width), ""), text, text)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(pageOf(hostile...))
	f.Fuzz(func(t *testing.T, file string) {
		page, err := Read([]byte(file))
		if err != nil {
			return
		}
		for _, item := range page.Items {
			if item.Line < 1 {
				t.Errorf("%+v has no line", item)
			}
		}
	})
}
