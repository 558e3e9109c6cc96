package media

import (
	"cmp"
	"errors"
	"io"
)

// An item is a picture, a tile or a block of metadata in a HEIF file.
type item struct {
	kind        string
	extents     []*io.SectionReader
	properties  []chunk
	tiles       []*item // of a grid, row by row
	auxiliaries []*item // transparency, depth and the like
}

// A heif is the table of contents of a HEIC or AVIF file (ISO/IEC 23008-12).
type heif struct {
	items         map[int]*item
	primary, exif *item
}

// maxExtents bounds the pieces in which items lie. A 200-megapixel photo has under 1,000.
const maxExtents = 1 << 16

func readHEIF(r *io.SectionReader) (*heif, error) {
	meta, err := find(boxes(r), "meta")
	if err != nil {
		return nil, err
	}
	if meta.Size() > maxFields {
		return nil, errors.New("its table of contents is larger than 4 MiB")
	}
	parts := map[string]*io.SectionReader{}
	for box, err := range boxes(rest(meta, 4)) {
		if err != nil {
			return nil, err
		}
		parts[box.name] = box.body
	}
	part := func(name string) *io.SectionReader { return cmp.Or(parts[name], section(meta, 0, 0)) }
	h := &heif{items: map[int]*item{}}
	if f, version := versioned(part("pitm")); f.err == nil {
		h.primary = h.item(f.int(idSize(version, 1)))
	}
	if h.primary == nil {
		return nil, errors.New("it names no main picture")
	}
	return h, cmp.Or(h.readKinds(part("iinf")), h.readExtents(part("iloc"), r, part("idat")), h.readReferences(part("iref")), h.readProperties(part("iprp")))
}

func (h *heif) item(id int) *item {
	if h.items[id] == nil {
		h.items[id] = &item{}
	}
	return h.items[id]
}

// versioned reads the version and flags with which many boxes start.
func versioned(box *io.SectionReader) (f *fields, version int) {
	f = fieldsOf(box)
	return f, f.int(4) >> 24
}

// idSize returns the bytes in an id or a count, which each box widens at some version.
func idSize(version, widened int) int {
	if version >= widened {
		return 4
	}
	return 2
}

func (h *heif) readKinds(box *io.SectionReader) error {
	_, version := versioned(box)
	for entry, err := range boxes(rest(box, int64(4+idSize(version, 1)))) {
		if err != nil {
			return err
		}
		f, version := versioned(entry.body)
		it := h.item(f.int(idSize(version, 3)))
		f.int(2) // protection
		if it.kind = string(f.bytes(4)); it.kind == "Exif" && h.exif == nil {
			h.exif = it
		}
	}
	return nil
}

// readExtents finds each item in the file or in the inline data.
func (h *heif) readExtents(box, file, inline *io.SectionReader) error {
	f, version := versioned(box)
	sizes := f.int(2)
	offsetSize, lengthSize, baseSize, indexSize := sizes>>12, sizes>>8&15, sizes>>4&15, sizes&15*min(version, 1)
	total := 0
	for range f.times(f.int(idSize(version, 2))) {
		it, from := h.item(f.int(idSize(version, 2))), file
		if version > 0 && f.int(2)&15 != 0 {
			from = inline
		}
		elsewhere, base := f.int(2) != 0, f.int(baseSize)
		it.extents = nil
		for range f.times(f.int(2)) {
			f.int(indexSize)
			offset, length := int64(base+f.int(offsetSize)), int64(f.int(lengthSize))
			if total++; total > maxExtents || elsewhere {
				return errors.New("its items lie elsewhere, or in too many pieces")
			}
			if length == 0 {
				length = from.Size() - offset
			}
			if offset < 0 || length <= 0 || length > from.Size()-offset {
				return errTruncated
			}
			it.extents = append(it.extents, section(from, offset, length))
		}
	}
	return f.err
}

func (h *heif) readReferences(box *io.SectionReader) error {
	_, version := versioned(box)
	for reference, err := range boxes(rest(box, 4)) {
		if err != nil {
			return err
		}
		f, size := fieldsOf(reference.body), idSize(version, 1)
		from := h.item(f.int(size))
		for range f.times(f.int(2)) {
			switch to := h.item(f.int(size)); reference.name {
			case "dimg":
				from.tiles = append(from.tiles, to)
			case "auxl":
				to.auxiliaries = append(to.auxiliaries, from)
			}
		}
		if f.err != nil {
			return f.err
		}
	}
	return nil
}

func (h *heif) readProperties(box *io.SectionReader) error {
	list, err := find(boxes(box), "ipco")
	if err != nil {
		return err
	}
	var properties []chunk
	for property, err := range boxes(list) {
		if err != nil {
			return err
		}
		properties = append(properties, property)
	}
	for _, associations := range descend(box, "ipma") {
		f := fieldsOf(associations)
		version, size := f.int(1), 1+f.int(3)&1
		for range f.times(f.int(4)) {
			it := h.item(f.int(idSize(version, 1)))
			it.properties = nil
			for range f.times(f.int(1)) {
				// The top bit marks a property as essential, and 0 is none.
				if i := f.int(size) &^ (1 << (8*size - 1)); i > 0 && i <= len(properties) {
					it.properties = append(it.properties, properties[i-1])
				}
			}
		}
		if f.err != nil {
			return f.err
		}
	}
	return nil
}

// property returns the fields of the item's first property with the name.
func (it *item) property(name string) *fields {
	const enough = 64 << 10 // for parameter sets, which are the longest
	for _, p := range it.properties {
		if p.name == name {
			return fieldsOf(section(p.body, 0, enough))
		}
	}
	return &fields{err: errors.New("a picture in it has no " + name + " property")}
}

// read returns the item's data, which must not be longer than limit.
func (it *item) read(limit int64) *fields {
	var data []byte
	for _, extent := range it.extents {
		if extent.Size() > limit-int64(len(data)) {
			return &fields{err: errors.New("its items overlap")}
		}
		piece, err := peek(extent, extent.Size())
		if err != nil {
			return &fields{err: err}
		}
		data = append(data, piece...)
	}
	return &fields{data: data}
}
