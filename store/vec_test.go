package store

import (
	"math"
	"testing"
)

// This holds sqlite-vec, and what stands in for it without the tag sqlite_vec, to the same answers.
func TestCosineDistanceInSQL(t *testing.T) {
	s, err := Open(t.Context(), InMemory, nil, Sizes{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	distance := func(a, b []byte) (d float64, err error) {
		err = s.db.QueryRowContext(t.Context(), `SELECT vec_distance_cosine(vec_int8(?), vec_int8(?))`, a, b).Scan(&d)
		return d, err
	}
	const minus3, minus4 = 0xfd, 0xfc
	for want, other := range map[float64][]byte{0: {6, 8}, 0.4: {127, 0}, 1: {4, minus3}, 2: {minus3, minus4}} {
		if got, err := distance([]byte{3, 4}, other); err != nil || math.Abs(got-want) > 1e-6 {
			t.Errorf("distance to %v is %v, error %v; want %v", other, got, err, want)
		}
	}
	if _, err := distance([]byte{3, 4}, []byte{3}); err == nil {
		t.Error("vectors of different sizes were compared")
	}
}
