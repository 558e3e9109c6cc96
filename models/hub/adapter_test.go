package hub

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/x448/float16"
)

// halves returns a safetensors file with the given header, whose data is the f16 values 1, 2, 3 and so on.
func halves(header string) string {
	var data []byte
	for i := range 16 {
		data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(float32(i+1)).Bits())
	}
	return string(safetensors(header, data))
}

// adapted returns the rows of tensor w, which starts as [[1 2] [3 4] [5 6]], under an adapter.
func adapted(adapter string) (string, error) {
	file := halves(`{"w": {"dtype": "F16", "shape": [3, 2], "data_offsets": [0, 12]}}`)
	base, err := readCheckpoint(strings.NewReader(file), int64(len(file)))
	if err != nil {
		return "", err
	}
	tensor, err := adapt(base, adapter)
	if err != nil {
		return "", err
	}
	w, err := tensor("w")
	if err != nil {
		return "", err
	}
	rows, err := readRows(w)
	return fmt.Sprint(rows), err
}

func TestAdapt(t *testing.T) {
	const (
		a = `"w.lora_a": {"dtype": "F16", "shape": [2, 2], "data_offsets": [0, 8]}`
		b = `"w.lora_b": {"dtype": "F16", "shape": [3, 2], "data_offsets": [8, 20]}`
	)
	for header, want := range map[string]string{
		`{}`: "[[1 2] [3 4] [5 6]]",
		`{"w": {"dtype": "F16", "shape": [1, 2], "data_offsets": [12, 16]}}`: "[[7 8]]",
		"{" + a + "," + b + "}": "[[24 36] [34 50] [44 64]]",
	} {
		if got, err := adapted(halves(header)); got != want || err != nil {
			t.Errorf("%s gives %s, %v; want %s", header, got, err, want)
		}
	}
	for header, want := range map[string]string{
		"{":           "adapter: read header",
		"{" + a + "}": "w.lora_b is missing",
		"{" + a + "," + strings.Replace(b, "[3, 2]", "[2, 3]", 1) + "}": "has factors of 2 by 3 and 2 by 2",
		"{" + a + "," + strings.Replace(b, "[3, 2]", "[6]", 1) + "}":    "want a matrix",
	} {
		_, err := adapted(halves(header))
		wantError(t, err, want)
	}
}

// Nothing checks a file that is in the cache, so under its old name a new adapter would never be used.
func TestJudgeFileIsNamedAfterItsAdapter(t *testing.T) {
	m, _ := find(Judge)
	sum := sha256.Sum256([]byte(m.adapter))
	if want := fmt.Sprintf("-%x-", sum[:4]); !strings.Contains(m.file, want) {
		t.Errorf("the judge's file is %s, want a name with %s", m.file, want)
	}
}
