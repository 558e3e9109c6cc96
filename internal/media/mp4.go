package media

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"time"
)

// boxes walks the ISO base media format, which MP4 and HEIF share.
func boxes(r *io.SectionReader) iter.Seq2[chunk, error] {
	return chunks(r, 0, func(head []byte, left int64) frame {
		name, size, header := string(head[4:8]), int64(be.Uint32(head)), int64(8)
		switch size {
		case 0:
			size = left
		case 1:
			size, header = int64(be.Uint64(head[8:])), 16
		}
		return frame{name: name, header: header, body: size - header}
	})
}

// descend returns the body of every box at the end of a path of names.
func descend(r *io.SectionReader, path ...string) (found []*io.SectionReader) {
	if len(path) == 0 {
		return []*io.SectionReader{r}
	}
	for box := range boxes(r) {
		if box.name == path[0] {
			found = append(found, descend(box.body, path[1:]...)...)
		}
	}
	return found
}

func mp4HasVideo(r *io.SectionReader) bool {
	for _, handler := range descend(r, "moov", "trak", "mdia", "hdlr") {
		if kind, _ := peek(rest(handler, 8), 4); string(kind) == "vide" {
			return true
		}
	}
	return false
}

func mp4Tags(r *io.SectionReader) tags {
	const epoch = -2082844800 // 1904, in Unix time
	headers := descend(r, "moov", "mvhd")
	if len(headers) == 0 {
		return tags{}
	}
	f := fieldsOf(headers[0])
	version := f.int(4) >> 24
	created := SetClock(time.Unix(epoch+int64(f.int(4+4*version)), 0).UTC())
	if created.Unix() < 0 { // not set, or counted from 1970 by mistake
		return tags{}
	}
	return tags{time: created.Local()}
}

// maxIndex bounds the index of an MP4 file, which takes about 1 MB an hour.
const maxIndex = 256 << 20

// decodeMP4 gives ffmpeg the index before the sound, as a pipe requires.
// Recorders write it last.
func decodeMP4(ctx context.Context, r *io.SectionReader) (track, error) {
	var index, sound chunk
	fragmented := false
	for box, err := range boxes(r) {
		switch {
		case err != nil && (fragmented || !errors.Is(err, errTruncated)):
			return track{}, err // otherwise it may be junk after a whole file
		case box.name == "moof":
			fragmented = true
		case box.name == "moov" && index.body == nil:
			index = box
		case box.name == "mdat" && sound.body == nil:
			sound = box
		}
	}
	switch {
	case index.body == nil || sound.body == nil:
		return track{}, errTruncated
	case index.end-index.start > maxIndex:
		return track{}, errors.New("its index is larger than 256 MiB")
	case index.start < sound.start:
		return demuxer("mov").decode(ctx, r)
	}
	moved, err := moveIndex(r, index)
	if err != nil {
		return track{}, err
	}
	return demuxer("mov").decodeStream(ctx, io.MultiReader(
		section(r, 0, sound.start), bytes.NewReader(moved), section(r, sound.start, index.start-sound.start), rest(r, index.end)))
}

// moveIndex returns the index as it must be when it lies before the sound:
// whatever it has passed over lies further on by its length.
func moveIndex(r *io.SectionReader, index chunk) ([]byte, error) {
	moved := make([]byte, index.end-index.start)
	if _, err := io.ReadFull(rest(r, index.start), moved); err != nil {
		return nil, err
	}
	if be.Uint32(moved) == 0 { // it ran to the end of the file
		be.PutUint32(moved, uint32(len(moved)))
	}
	shift, passed := uint64(len(moved)), uint64(index.start)
	for name, width := range map[string]int{"stco": 4, "co64": 8} {
		whole := io.NewSectionReader(bytes.NewReader(moved), 0, int64(len(moved)))
		for _, box := range descend(whole, "moov", "trak", "mdia", "minf", "stbl", name) {
			_, at, size := rest(box, 8).Outer()
			for table := moved[at : at+size]; len(table) >= width; table = table[width:] {
				offset := uint64((&fields{data: table}).int(width))
				switch {
				case offset >= passed:
				case width == 8:
					be.PutUint64(table, offset+shift)
				case offset+shift > math.MaxUint32:
					return nil, errors.New("its offsets are too near 4 GiB for its index to be moved")
				default:
					be.PutUint32(table, uint32(offset+shift))
				}
			}
		}
	}
	return moved, nil
}
