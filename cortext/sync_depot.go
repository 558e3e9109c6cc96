package cortext

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
)

// The names on a remote tell nothing of any content:
//
//	sync/NUMBER-RANDOM.pack    NUMBER is one more than any that its writer saw
//	sync/UID.original          a memory's picture or recording
//
// Sealed ones end in .sealedpack and .sealedoriginal. A conflict copy keeps
// the start and the end of a name, and so counts as one more object.
// Any other file is somebody else's, and is never read or deleted.
const (
	syncFolder   = "sync/"
	packKind     = "pack"
	originalKind = "original"
	sealedMark   = "sealed"

	numberDigits = 12
	maxNumber    = 1<<(4*numberDigits) - 1
	randomDigits = 26 // of [rand.Text]
	uidDigits    = 32
)

// errUnreadable is true of an object that has not all arrived, or is damaged. The two look the same.
var errUnreadable = errors.New("it is incomplete or damaged")

// A depot names, seals and counts the objects of a remote.
type depot struct {
	Remote
	key                  *Key
	downloaded, uploaded int64

	number    uint64              // the greatest of any pack
	originals map[string][]string // by UID
	// witness is a pack to try the key on before writing, until an object has been opened.
	witness string
	proven  bool
}

func (d *depot) extension(kind string) string {
	if d.key != nil {
		return "." + sealedMark + kind
	}
	return "." + kind
}

func (d *depot) isPack(name string) bool { return path.Ext(name) == d.extension(packKind) }

func (d *depot) newPackName() string {
	d.number = min(d.number+1, maxNumber)
	return fmt.Sprintf("%s%0*x-%s%s", syncFolder, numberDigits, d.number, strings.ToLower(rand.Text()), d.extension(packKind))
}

func (d *depot) originalName(uid string) string { return syncFolder + uid + d.extension(originalKind) }

// numberOf returns that of a name that begins as a pack's does.
func numberOf(name string) (number uint64, ok bool) {
	digits, random, _ := strings.Cut(leading(name, numberDigits+len("-")+randomDigits), "-")
	number, err := strconv.ParseUint(digits, 16, 64)
	return number, err == nil && len(random) == randomDigits && strings.Trim(random, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// uidOf returns the UID of an original, or "" for any other object.
func (d *depot) uidOf(name string) string {
	uid := leading(name, uidDigits)
	if _, err := store.ParseUID(uid); err != nil || path.Ext(name) != d.extension(originalKind) {
		return ""
	}
	return strings.ToLower(uid)
}

func leading(name string, n int) string {
	name = strings.TrimPrefix(name, syncFolder)
	return name[:min(n, len(name))]
}

// list returns the names of the packs and originals, in order.
func (d *depot) list(ctx context.Context) (names []string, err error) {
	d.originals = map[string][]string{}
	all, err := d.List(ctx, syncFolder)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(slices.Values(all)) {
		number, numbered := numberOf(name)
		switch uid, extension := d.uidOf(name), path.Ext(name); {
		case path.Dir(name)+"/" != syncFolder, uid == "" && !numbered:
			continue
		case uid != "":
			d.originals[uid] = append(d.originals[uid], name)
		case d.isPack(name):
			d.number, d.witness = max(d.number, number), name
		case extension == "."+packKind:
			return nil, fmt.Errorf("%s: %w", name, ErrNotEncrypted)
		case extension == "."+sealedMark+packKind:
			return nil, fmt.Errorf("%s: %w", name, ErrNoKey)
		default:
			continue
		}
		names = append(names, name)
	}
	return names, nil
}

// read returns the content of an object that has at most limit bytes.
func (d *depot) read(ctx context.Context, name string, limit int64) ([]byte, error) {
	r, err := d.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	sealing := 1<<10 + limit>>10 // more than that adds
	var from io.Reader = counter{io.LimitReader(r, limit+sealing), &d.downloaded}
	if d.key != nil { // a plain original may itself be an encrypted file
		from, err = d.key.Open(from)
		d.proven = d.proven || err == nil
	}
	var content []byte
	if err == nil {
		content, err = io.ReadAll(from)
	}
	if errors.Is(err, seal.ErrDamaged) || errors.Is(err, ErrNotEncrypted) {
		return nil, errUnreadable
	}
	return content, err
}

// write stores what fill writes, once it is sure not to put a second key on the remote.
func (d *depot) write(ctx context.Context, name string, fill func(io.Writer) error) error {
	if d.key != nil && !d.proven && d.witness != "" {
		if _, err := d.read(ctx, d.witness, 0); err != nil && !isAbsent(err) { // its header is enough
			return fmt.Errorf("%s: %w", d.witness, err)
		}
		d.proven = true
	}
	r, w := io.Pipe()
	filled := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			w.CloseWithError(err)
			filled <- err
		}()
		defer fault.Catch(&err)
		err = sealed(d.key, w, fill)
	}()
	err := d.Put(ctx, name, counter{r, &d.uploaded})
	r.CloseWithError(err)
	return cmp.Or(<-filled, err)
}

// isAbsent reports whether an object is missing or unreadable, as opposed to the remote failing.
func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errUnreadable) }

// readPack returns the lines of a pack.
func (d *depot) readPack(ctx context.Context, name string) ([][]byte, error) {
	packed, err := d.read(ctx, name, maxPackBytes)
	if err != nil {
		return nil, err
	}
	return unpack(bytes.NewReader(packed))
}

// A counter adds up the bytes that are read through it.
type counter struct {
	io.Reader
	total *int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.total += int64(n)
	return n, err
}
