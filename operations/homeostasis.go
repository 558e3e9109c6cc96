package operations

import "time"

// Two integral controllers keep the loop's behaviour steady whatever the
// stream does. Each adds a step when its event happens and drains at the rate
// that the knobs ask for, so it comes to rest only at that rate, or at a bound.
// Neither has a say in what is stored, nor in whether a question is answered.

// interruptEvery is the least mean time between unprompted interrupts.
func (k Knobs) interruptEvery() time.Duration {
	return between(2*time.Hour, 2*time.Minute, k.Sensitivity)
}

// restraintStep is what one unprompted interrupt adds to the restraint.
func (k Knobs) restraintStep() float64 { return between(0.3, 0.1, k.Stability) }

// restrain follows an unprompted interrupt. At 1, there are none.
func (l *Loop) restrain(k Knobs) {
	l.Restraint = min(l.Restraint+k.restraintStep(), 1+k.restraintStep())
}

// relax lets time pass. It stops at 0: a quiet day is no reason to speak up about less.
func (l *Loop) relax(passed time.Duration, k Knobs) {
	l.Restraint = max(l.Restraint-k.restraintStep()*passed.Seconds()/k.interruptEvery().Seconds(), 0)
}

// Effective returns the knobs as restraint has moved them: a loop that has
// interrupted too often is less sensitive and more focused.
func (l *Loop) Effective(k Knobs) Knobs {
	restraint := min(l.Restraint, 1)
	k.Focus += (1 - k.Focus) * restraint / 2
	k.Sensitivity *= 1 - restraint
	return k
}

// unitLength is the mean number of memories that a unit should have.
func (k Knobs) unitLength() float64 {
	return between(24.0, 6, k.Sensitivity) * between(0.6, 1.6, k.Stability)
}

// The evidence that closes a unit, in standard deviations, and how far patience may move it.
const (
	driftThreshold = 1.2
	maxPatience    = 1.5
)

func (s *Stream) threshold() float64 { return driftThreshold + s.Patience }

// pace follows each memory that could have left the topic, and did or did not begin a unit.
func (s *Stream) pace(begins bool, k Knobs) {
	step := between(0.4, 0.15, k.Stability) * (float64(bit(begins)) - 1/k.unitLength())
	s.Patience = min(max(s.Patience+step, -maxPatience), maxPatience)
}
