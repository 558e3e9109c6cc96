package csrc

import (
	"math/rand/v2"
	"testing"
)

// use switches to a kernel set until the test ends.
func use(tb testing.TB, name string) {
	tb.Helper()
	before := chosen.Load()
	tb.Cleanup(func() { chosen.Store(before) })
	if err := Use(name); err != nil {
		tb.Fatal(err)
	}
}

// eachSet runs a test on every set that the CPU supports, with the same random numbers.
func eachSet(t *testing.T, test func(*testing.T, *rand.Rand)) {
	for _, name := range Sets() {
		t.Run(name, func(t *testing.T) {
			use(t, name)
			test(t, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

func TestEnvironmentChoosesTheSet(t *testing.T) {
	use(t, "portable")
	for value, want := range map[string]string{"portable": "portable", "": Sets()[0], "abacus": Sets()[0]} {
		t.Setenv("CORTEXT_KERNELS", value)
		chosen.Store(nil)
		if got := Active(); got != want {
			t.Errorf("CORTEXT_KERNELS=%s chose %s, want %s", value, got, want)
		}
	}
}
