package documents

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// An archive is a DOCX or XLSX file: XML parts in a zip.
type archive struct {
	*zip.Reader
	// allowance is how many more bytes may be unpacked.
	allowance uint64
}

// Real parts expand some 5 to 50 times, and a bomb a thousand.
const maxExpansion, leastAllowance, mostAllowance = 200, 8 << 20, 512 << 20

// unzip opens the file as an archive, and takes its date.
func (d *document) unzip() (*archive, error) {
	reader, err := zip.NewReader(d.file, d.size)
	if err != nil {
		const compound = "\xd0\xcf\x11\xe0"
		head := make([]byte, len(compound))
		if _, _ = d.file.ReadAt(head, 0); bytes.Equal(head, []byte(compound)) {
			return nil, errors.New("it is encrypted, or in the format of Office 2003")
		}
		return nil, errDamaged
	}
	a := &archive{reader, uint64(min(max(maxExpansion*d.size, leastAllowance), mostAllowance))}
	var core struct {
		Modified string `xml:"modified"`
	}
	err = a.unmarshal("docProps/core.xml", &core)
	d.Time, _ = time.Parse(time.RFC3339, core.Modified)
	return a, err
}

// parse calls read with a part's XML. For a missing part the error is [fs.ErrNotExist].
func (a *archive) parse(name string, read func(*xml.Decoder) error) error {
	i := slices.IndexFunc(a.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return fs.ErrNotExist
	}
	// Package zip holds a part to the size that it declares.
	if a.File[i].UncompressedSize64 > a.allowance {
		return errors.New("it expands to an absurd size")
	}
	a.allowance -= a.File[i].UncompressedSize64
	part, err := a.File[i].Open()
	if err != nil {
		return errDamaged
	}
	defer part.Close()
	if err := read(xmlDecoder(part)); err != nil && !errors.Is(err, io.EOF) {
		return errDamaged
	}
	return nil
}

// unmarshal decodes a part, if it is there.
func (a *archive) unmarshal(name string, v any) error {
	return optional(a.parse(name, func(dec *xml.Decoder) error { return dec.Decode(v) }))
}

// elements reports the start and the end of each element of a part. Start may consume the element.
func (a *archive) elements(name string, start func(*xml.Decoder, xml.StartElement) error, end func(name string)) error {
	return a.parse(name, func(dec *xml.Decoder) error {
		for {
			token, err := dec.Token()
			switch t := token.(type) {
			case xml.StartElement:
				err = start(dec, t)
			case xml.EndElement:
				end(t.Name.Local)
			}
			if err != nil {
				return err
			}
		}
	})
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func required(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errDamaged
	}
	return err
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
