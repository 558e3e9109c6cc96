//go:build heavy && unix

package sync

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
)

func sentence(random *rand.Rand) string {
	stock := strings.Fields("the a garden train letter doctor violin harbour paint bread winter invoice meeting uncle river ladder bought found keeps near under")
	words := make([]string, 10)
	for i := range words {
		words[i] = stock[random.IntN(len(stock))]
	}
	return fmt.Sprint(strings.Join(words, " "), " ", random.IntN(1000))
}

// processorMS is the processor time that the process has had, which a busy machine disturbs less.
func processorMS() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
}

// BenchmarkSync logs the time and the traffic of each kind of sync through a folder. Run it with -benchtime 1x -v.
func BenchmarkSync(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			ctx, random := b.Context(), rand.New(rand.NewPCG(1, 1))
			remote, first, second := must(bucket.Open(ctx, b.TempDir()))(b), device(b), device(b)
			notes := make([]cortext.Note, size)
			for i := range notes {
				notes[i] = cortext.Note{Text: sentence(random), NoRevise: true}
			}
			must(first.RememberAll(ctx, notes))(b)

			// measure syncs both devices after each of some changes, and logs the median time and the mean traffic.
			measure := func(what string, times int, change func(i int)) {
				var ms, busy [2][]float64
				var traffic [2]int64
				for i := range times {
					change(i)
					for j, e := range []*cortext.Engine{first, second} {
						before := processorMS()
						s := sync(b, e, remote)
						busy[j] = append(busy[j], processorMS()-before)
						ms[j], traffic[j] = append(ms[j], s.TotalMS), traffic[j]+s.Uploaded+s.Downloaded
					}
				}
				for j, side := range []string{"sender", "receiver"} {
					slices.Sort(ms[j])
					slices.Sort(busy[j])
					b.Logf("%-13s %-8s %9.1f ms, %9.1f of processor, %9d bytes, %d objects",
						what, side, ms[j][times/2], busy[j][times/2], traffic[j]/int64(times), len(must(remote.List(ctx, ""))(b)))
				}
			}
			add := func(int) { must(first.Remember(ctx, cortext.Note{Text: sentence(random)}))(b) }
			measure("everything", 1, func(int) {})
			measure("nothing", 21, func(int) {})
			measure("one new", 5, add)
			measure("200 times", 200, add)
			measure("one forgotten", 5, func(i int) { must(first.Forget(ctx, cortext.Filter{}, int64(1+i*size/5)))(b) })
		})
	}
}
