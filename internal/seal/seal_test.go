package seal

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestObjectsOpenElsewhereWithTheSameKeyAlone(t *testing.T) {
	for _, secret := range []string{Generate(), "correct horse"} {
		here, there := must(NewKey(secret)), must(NewKey(secret))
		for _, size := range []int{0, 1, 64 << 10, 200_000} {
			content := bytes.Repeat([]byte("Bailey"), size)[:size]
			object := must(here.SealBytes(content))
			if !IsSealed(object) || bytes.Contains(object, []byte("Bailey")) {
				t.Errorf("%d bytes are not sealed", size)
			}
			if got, err := there.OpenBytes(object); err != nil || !bytes.Equal(got, content) {
				t.Errorf("%d bytes came back as %d, error %v", size, len(got), err)
			}
			if _, err := must(NewKey(Generate())).OpenBytes(object); !errors.Is(err, ErrWrongKey) {
				t.Errorf("another key: %v", err)
			}
			if _, err := (*Key)(nil).OpenBytes(object); !errors.Is(err, ErrNoKey) {
				t.Errorf("no key: %v", err)
			}
		}
		must(here.OpenBytes(must(there.SealBytes(nil))))
		if len(here.stretched) > 1 || len(there.stretched) > 1 {
			t.Errorf("stretched %d and %d times", len(here.stretched), len(there.stretched))
		}
	}
}

func TestPlainObjectsPassOnlyWithoutAKey(t *testing.T) {
	var none *Key
	if got := must(none.OpenBytes(must(none.SealBytes([]byte("plain"))))); string(got) != "plain" {
		t.Errorf("got %q", got)
	}
	if _, err := must(NewKey(Generate())).OpenBytes([]byte("plain")); !errors.Is(err, ErrNotSealed) {
		t.Errorf("got %v", err)
	}
}

func TestEveryCutAndChangedByteIsDamage(t *testing.T) {
	key := must(NewKey(Generate()))
	object := must(key.SealBytes([]byte("Bailey is allergic to bees.")))
	for i := range object {
		if _, err := key.OpenBytes(object[:i]); !errors.Is(err, ErrDamaged) {
			t.Errorf("cut at %d: %v", i, err)
		}
		changed, want := bytes.Clone(object), ErrDamaged
		if changed[i] ^= 1; i < len(Magic) {
			want = ErrNotSealed
		}
		if _, err := key.OpenBytes(changed); !errors.Is(err, want) {
			t.Errorf("byte %d: %v", i, err)
		}
		lost := errors.New("the connection was lost")
		r, err := key.Open(io.MultiReader(bytes.NewReader(object[:i]), iotest.ErrReader(lost)))
		if err == nil {
			_, err = io.ReadAll(r)
		}
		if !errors.Is(err, lost) {
			t.Errorf("lost at %d: %v", i, err)
		}
	}
}

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	read := func(content string) (*Key, error) {
		path := filepath.Join(t.TempDir(), "key")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadKey(path)
	}
	random := Generate()
	for text, others := range map[string][]string{
		random:             {strings.ToUpper(random), base64.StdEncoding.EncodeToString(must(hex.DecodeString(random)))},
		"caf\u00e9\nhorse": {"cafe\u0301\r\nhorse"},
	} {
		want := must(NewKey(text))
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			others = append(others, must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text+"\r\n")))
		}
		for _, saved := range append(others, text, text+"\n", "\ufeff"+text+"\r\n", " "+text+" \n\n") {
			if got := must(read(saved)); !bytes.Equal(got.secret, want.secret) || got.random != (text == random) {
				t.Errorf("%q is another key than %q", saved, text)
			}
		}
	}
	for _, binary := range []string{" \x80\r\n", "\xff\xfe\x00\xd8 "} {
		if got := must(read(binary)); string(got.secret) != binary {
			t.Errorf("%q became %q", binary, got.secret)
		}
	}
	for _, bad := range []string{"", "\ufeff\r\n", strings.Repeat("k", maxKeySize+1)} {
		if _, err := read(bad); err == nil {
			t.Errorf("took %.10q", bad)
		}
	}
}

func TestAKeyPrintsNoSecret(t *testing.T) {
	key := must(NewKey("horse"))
	if got := fmt.Sprintf("%v %#v %+v", key, key, struct{ Key *Key }{key}); got != "(key) (key) {Key:(key)}" {
		t.Error(got)
	}
}

func FuzzOpen(f *testing.F) {
	key := must(NewKey(strings.Repeat("ab", secretSize)))
	f.Add(must(key.SealBytes([]byte("Bailey"))))
	f.Fuzz(func(t *testing.T, object []byte) {
		if got, err := key.OpenBytes(object); err == nil && string(got) != "Bailey" {
			t.Errorf("forged %q", got)
		}
		_, _ = parse(object)
	})
}
