package postgres

import (
	"bytes"
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/x448/float16"
)

// encode returns a value as a parameter of some type must have it.
func (c *conn) encode(oid uint32, value driver.Value) any {
	switch value := value.(type) {
	case string:
		if oid == pgtype.JSONOID {
			return jsonEscaper.Replace(value)
		}
		return escape(value)
	case []byte:
		if oid == c.halfvec && value != nil {
			return toHalfvec(value)
		}
	}
	return value
}

// decode returns a value that the caller may keep.
func (c *conn) decode(field pgconn.FieldDescription, raw []byte) (driver.Value, error) {
	switch oid := field.DataTypeOID; {
	case raw == nil:
		return nil, nil
	case oid == c.halfvec:
		return fromHalfvec(raw), nil
	case oid == pgtype.ByteaOID:
		return bytes.Clone(raw), nil
	case oid == pgtype.TextOID:
		return unescape(string(raw)), nil
	case oid == pgtype.JSONOID:
		return jsonUnescaper.Replace(string(raw)), nil
	}
	t, known := c.TypeMap().TypeForOID(field.DataTypeOID)
	if !known {
		return nil, fmt.Errorf("column %s has an unknown type", field.Name)
	}
	return t.Codec.DecodeDatabaseSQLValue(c.TypeMap(), t.OID, field.Format, raw)
}

// A halfvec holds the numbers of an int8 vector exactly. On the wire it
// is a count and a spare field, and then the numbers, all of 16 bits.

func toHalfvec(code []byte) []byte {
	wire := binary.BigEndian.AppendUint32(make([]byte, 0, 4+2*len(code)), uint32(len(code))<<16)
	for _, n := range code {
		wire = binary.BigEndian.AppendUint16(wire, float16.Fromfloat32(float32(int8(n))).Bits())
	}
	return wire
}

func fromHalfvec(wire []byte) []byte {
	code := make([]byte, len(wire)/2-2)
	for i := range code {
		code[i] = byte(int8(float16.Frombits(binary.BigEndian.Uint16(wire[4+2*i:])).Float32()))
	}
	return code
}

// PostgreSQL's text holds neither a zero byte nor invalid UTF-8, and a memory is kept
// verbatim. So such a byte, and the mark itself, is stored as the mark and a stand-in.
const (
	mark     = "\x01"
	standIns = 0x100 // the character for byte 0
)

// JSON from Go has only valid UTF-8, and spells these two bytes as escapes.
var (
	jsonEscaper   = strings.NewReplacer(`\\`, `\\`, `\u0000`, `\u0001Ā`, `\u0001`, `\u0001ā`)
	jsonUnescaper = strings.NewReplacer(`\\`, `\\`, `\u0001Ā`, `\u0000`, `\u0001ā`, `\u0001`)
)

func escape(s string) string {
	if !strings.ContainsAny(s, "\x00"+mark) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for size := 0; s != ""; s = s[size:] {
		var r rune
		if r, size = utf8.DecodeRuneInString(s); r <= 1 || r == utf8.RuneError && size == 1 {
			b.WriteString(mark)
			r = standIns + rune(s[0])
		}
		b.WriteRune(r)
	}
	return b.String()
}

func unescape(s string) string {
	if !strings.Contains(s, mark) {
		return s
	}
	parts := strings.Split(s, mark)
	for i, part := range parts[1:] {
		r, size := utf8.DecodeRuneInString(part)
		parts[i+1] = string([]byte{byte(r - standIns)}) + part[size:]
	}
	return strings.Join(parts, "")
}
