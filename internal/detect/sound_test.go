package detect

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"
)

// A tape is a recording under construction. Places are in seconds, and levels in
// dB of full scale.
type tape struct {
	*rand.Rand
	samples []float32
}

func newTape(seed uint64, seconds float64) *tape {
	return &tape{rand.New(rand.NewPCG(seed, 1)), make([]float32, int(seconds*sampleRate))}
}

func (t *tape) mix(from, to, level float64, wave func(seconds float64) float64) *tape {
	gain := math.Pow(10, level/20)
	for i := int(from * sampleRate); i < min(int(to*sampleRate), len(t.samples)); i++ {
		t.samples[i] += float32(gain * wave(float64(i)/sampleRate-from))
	}
	return t
}

func (t *tape) hiss(from, to, level float64) *tape {
	return t.mix(from, to, level, func(float64) float64 { return t.NormFloat64() })
}

// fan is a rumble, with the hum of its motor.
func (t *tape) fan(from, to, level float64) *tape {
	var rumble float64
	return t.mix(from, to, level, func(s float64) float64 {
		rumble = 0.95*rumble + 0.2*t.NormFloat64()
		return rumble + math.Sin(2*math.Pi*60*s) + 0.3*math.Sin(2*math.Pi*180*s)
	})
}

// speech is a buzz in four syllables a second.
func (t *tape) speech(from, to, level float64) *tape {
	pitch := 100 + 120*t.Float64()
	return t.mix(from, to, level, func(s float64) (sum float64) {
		for harmonic := 1.0; harmonic <= 12; harmonic++ {
			sum += math.Sin(2*math.Pi*pitch*harmonic*s) / math.Sqrt(harmonic)
		}
		return sum * math.Abs(math.Sin(4*math.Pi*s))
	})
}

func (t *tape) utterances() []Utterance {
	var e Endpointer
	return append(e.Add(t.samples), e.Flush()...)
}

func TestSilent(t *testing.T) {
	offset := func(float64) float64 { return 1 }
	for seed := range uint64(5) {
		for name, c := range map[string]struct {
			*tape
			silent bool
		}{
			"nothing":           {newTape(seed, 0), true},
			"zeros":             {newTape(seed, 1.003), true},
			"an offset":         {newTape(seed, 1).mix(0, 1, -10, offset), true},
			"hiss":              {newTape(seed, 20).hiss(0, 20, -50), true},
			"a far fan":         {newTape(seed, 20).fan(0, 20, -50), true},
			"a loud hiss":       {newTape(seed, 1).hiss(0, 1, -20), false},
			"a murmur":          {newTape(seed, 1).speech(0, 1, -70), false},
			"a murmur in hiss":  {newTape(seed, 3).hiss(0, 3, -55).speech(1, 2, -55), false},
			"a word at the end": {newTape(seed, 9).speech(8.8, 9, -60), false},
		} {
			if got := Silent(c.samples); got != c.silent {
				t.Errorf("seed %d, %s: got %v", seed, name, got)
			}
		}
	}
}

func TestEndpointer(t *testing.T) {
	type spans = [][2]float64
	for seed := range uint64(3) {
		room := func(seconds float64) *tape { return newTape(seed, seconds).hiss(0, seconds, -60) }
		for name, c := range map[string]struct {
			*tape
			want spans
		}{
			"zeros":               {newTape(seed, 5), nil},
			"a loud hiss":         {newTape(seed, 60).hiss(0, 60, -15), nil},
			"a fan":               {room(60).fan(0, 60, -20), nil},
			"a fan on and off":    {room(15).fan(3, 9, -20), nil},
			"a late microphone":   {newTape(seed, 6).hiss(1, 6, -45), nil},
			"a click":             {room(3).hiss(1, 1.002, -10), nil},
			"a word":              {room(4).speech(2, 2.25, -30), spans{{2, 2.25}}},
			"speech at once":      {room(3).speech(0, 1, -30), spans{{0, 1}}},
			"speech to the end":   {room(3.01).speech(2, 4, -30), spans{{2, 3.01}}},
			"a breath":            {room(6).speech(1, 2, -30).speech(2.4, 3.4, -30), spans{{1, 3.4}}},
			"two sentences":       {room(6).speech(1, 2, -30).speech(3, 4, -30), spans{{1, 2}, {3, 4}}},
			"a murmur":            {newTape(seed, 4).speech(1, 2, -70), spans{{1, 2}}},
			"speech under a fan":  {room(6).fan(0, 6, -25).speech(3, 4, -28), spans{{3, 4}}},
			"speech after a fan":  {room(9).fan(0, 3, -20).speech(5, 6, -45), spans{{5, 6}}},
			"speech after a NaN":  {room(5).mix(1, 1.001, 0, func(float64) float64 { return math.NaN() }).speech(3, 4, -30), spans{{3, 4}}},
			"speech with a break": {room(42).speech(1, 22, -30).speech(22.3, 40.3, -30), spans{{1, 22}, {22.3, 40.3}}},
		} {
			got := c.utterances()
			if len(got) != len(c.want) {
				t.Errorf("seed %d, %s: got %d utterances, want %d", seed, name, len(got), len(c.want))
				continue
			}
			for i, u := range got {
				from, to := u.Offset.Seconds(), (u.Offset + u.Duration()).Seconds()
				if lead, trail := c.want[i][0]-from, to-c.want[i][1]; lead < 0 || lead > 0.45 || trail < -1e-3 || trail > 0.3 {
					t.Errorf("seed %d, %s: got %.2f to %.2f s, want it around %v", seed, name, from, to, c.want[i])
				}
				if at := int(u.Offset * sampleRate / time.Second); !slices.Equal(u.Samples, c.samples[at:at+len(u.Samples)]) {
					t.Errorf("seed %d, %s: the samples are not those at %v", seed, name, u.Offset)
				}
				if Silent(u.Samples) {
					t.Errorf("seed %d, %s: Silent disagrees", seed, name)
				}
			}
		}
	}
}

func TestAnUtteranceEndsSoonAfterItsSpeaker(t *testing.T) {
	samples := newTape(1, 2.6).hiss(0, 3, -60).speech(1, 2, -20).samples
	if got := new(Endpointer).Add(samples); len(got) != 1 {
		t.Errorf("got %d utterances 0.6 s after the speech", len(got))
	}
}

func TestAMonologueIsCutAndKeptWhole(t *testing.T) {
	var end time.Duration
	for _, u := range newTape(1, 100).hiss(0, 100, -60).speech(0, 100, -30).utterances() {
		if u.Offset != end || u.Duration() > 30*time.Second {
			t.Errorf("after %v came %v from %v", end, u.Duration(), u.Offset)
		}
		end = u.Offset + u.Duration()
	}
	if end != 100*time.Second {
		t.Errorf("it ends at %v", end)
	}
}

func TestChunksMakeNoDifference(t *testing.T) {
	tape := newTape(1, 20).hiss(0, 20, -55).speech(1, 3, -30).fan(5, 12, -30).speech(8, 9, -20).speech(18, 21, -30)
	var (
		e   Endpointer
		got []Utterance
	)
	for rest := tape.samples; len(rest) > 0; {
		n := min(tape.IntN(700), len(rest))
		got, rest = append(got, e.Add(rest[:n])...), rest[n:]
	}
	if got = append(got, e.Flush()...); len(got) != 3 || !reflect.DeepEqual(got, tape.utterances()) {
		t.Errorf("got %d utterances, and not those of one call", len(got))
	}
}

func TestTheStreamGoesOnAfterFlush(t *testing.T) {
	samples := newTape(1, 4).speech(1, 3, -30).samples
	const cut = 2*sampleRate + 1077
	var e Endpointer
	got := slices.Concat(e.Add(samples[:cut]), e.Flush(), e.Flush(), e.Add(samples[cut:]), e.Flush())
	if len(got) != 2 || got[0].Offset+got[0].Duration() != duration(cut) || got[1].Offset != duration(cut) {
		t.Errorf("got %d utterances, or they do not meet at the cut", len(got))
	}
}

func BenchmarkEndpointerOnASecondOfSilence(b *testing.B) {
	samples := newTape(1, 1).hiss(0, 1, -60).samples
	var e Endpointer
	for b.Loop() {
		e.Add(samples)
	}
}
