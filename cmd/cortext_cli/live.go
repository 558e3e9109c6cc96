package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/capture"
	"github.com/cortext/cortext/internal/packet"
)

// liveOptions are what listen and camera share.
type liveOptions struct {
	note   cortext.Note
	start  time.Time
	device string
	list   bool
}

func addLiveFlags(cmd *cobra.Command, a *app, o *liveOptions, device string) {
	f := cmd.Flags()
	f.Var(textFlag(&o.device), "device", "the `DEVICE`, by its ID or a part of its name (default the system's)")
	f.BoolVar(&o.list, "list-devices", false, "list the "+device+"s")
	f.Var(timeFlag(&o.start, startOfDay), "time", "the `TIME` when a recording began (default from its file, else now)")
	addLabelFlags(f, &o.note)
	o.note.Source = device
	f.Lookup("source").Usage = "the `SOURCE` that it came from (default " + device + ")"
	addCapacityFlag(f, a)
}

// input returns the file that args name, "-" for stdin, or "" for a device. A
// pipe or file on stdin is meant to be read, and must not open a device instead.
func (o liveOptions) input(args []string) (string, error) {
	if len(args) > 0 {
		if o.device != "" || args[0] == "" {
			return "", errors.New("name one input or one --device")
		}
		return args[0], nil
	}
	if info, err := os.Stdin.Stat(); o.device == "" && err == nil && info.Mode()&os.ModeCharDevice == 0 {
		return "-", nil
	}
	if !o.start.IsZero() {
		return "", errors.New("--time is for a recording, and the clock times a device")
	}
	return "", nil
}

func (a *app) printDevices(devices []capture.Device, err error) error {
	if err != nil {
		return err
	}
	if len(devices) == 0 {
		a.say("found none")
	}
	if a.json {
		return printEach(a, devices)
	}
	for _, d := range devices {
		mark := " "
		if d.Default {
			mark = "*"
		}
		a.printf("%s %s  %s", mark, d.ID, d.Name)
	}
	return nil
}

// A relay passes the events of a feed through the control loop.
type relay struct {
	*app
	liveOptions
	verb, modality string
	media          func(capture.Event) *cortext.Media

	recorded           bool // and not from a device
	replayable         bool // so that a failure loses nothing
	stored             int
	losses             capture.Losses // as last reported
	saidAhead, saidEnd bool
}

// run ends with the feed or with ctx, and then has stored all that was captured.
func (r *relay) run(ctx context.Context, source capture.Source, input string) error {
	r.note.Scope, r.recorded = r.scope, input != ""
	if !r.start.IsZero() {
		source.Start = r.start
	}
	r.replayable = !source.Start.IsZero()
	if err := r.create(ctx); err != nil {
		return err
	}
	// An empty signal finds a bad scope or label now, and not when someone has spoken.
	if _, err := r.engine.Process(ctx, cortext.Signal{Note: r.note, Retention: cortext.Ephemeral}); err != nil {
		return err
	}
	if err := r.engine.Prepare(ctx, r.modality); err != nil {
		return err
	}
	began := false
	losses, err := source.Run(ctx, func() {
		began = true
		r.say("%s %s; Ctrl-C stops", r.verb, source.Name)
	}, func(event capture.Event, losses capture.Losses) error {
		r.notice(ctx, event)
		r.warnOf(losses)
		return r.pass(ctx, event)
	})
	if r.warnOf(losses); began {
		r.say("stored %s", memories(r.stored))
	}
	return err
}

// notice explains, once each, a wait and a wrong time.
func (r *relay) notice(ctx context.Context, event capture.Event) {
	if ctx.Err() != nil && !r.saidEnd {
		r.saidEnd = true
		r.say("finishing what was captured; another Ctrl-C discards it")
	}
	if r.recorded && time.Until(event.Time) > time.Minute && !r.saidAhead {
		r.saidAhead = true
		r.say("warning: the feed is ahead of the clock, so its memories are dated now; --time says when a recording began")
	}
}

// warnOf reports each kind of loss that has grown.
func (r *relay) warnOf(now capture.Losses) {
	if now.Dropped > r.losses.Dropped {
		r.say("warning: the model or the store cannot keep up; %d dropped so far", now.Dropped)
	}
	if now.Overruns > r.losses.Overruns {
		r.say("warning: the machine was too busy to read the microphone; %s so far", counted(now.Overruns, "gap", "gaps"))
	}
	if now.Damaged > r.losses.Damaged {
		r.say("warning: skipped %s so far", counted(now.Damaged, "damaged picture", "damaged pictures"))
	}
	r.losses = now
}

// An eventLine is an event's packet, with its place in the feed and what was stored.
type eventLine struct {
	packet.JSON
	Offset float64         `json:"offset"`
	Memory *cortext.Memory `json:"memory"`
	Losses capture.Losses  `json:"losses"`
}

// A feed that cannot be replayed waits so long for a store that fails, as on a full disk.
const storePatience, storeRetry = 10 * time.Minute, 2 * time.Second

// process is the engine's, which the end of ctx does not cancel. That only ends the wait for a failing store.
func (r *relay) process(ctx context.Context, signal cortext.Signal) (cortext.Packet, error) {
	for deadline, told := time.Now().Add(storePatience), false; ; told = true {
		p, err := r.engine.Process(context.WithoutCancel(ctx), signal)
		if err == nil || r.replayable || errors.Is(err, cortext.ErrInvalid) || ctx.Err() != nil || time.Now().After(deadline) {
			return p, err
		}
		if !told {
			r.say("warning: %v; trying again for up to %.0f minutes", err, storePatience.Minutes())
		}
		select {
		case <-ctx.Done():
		case <-time.After(storeRetry):
		}
	}
}

func (r *relay) pass(ctx context.Context, event capture.Event) error {
	signal := cortext.Signal{Note: r.note, Unfiltered: true} // capture has filtered it
	signal.Time, signal.Media, signal.Captured = event.Time, r.media(event), true
	offset := event.Offset.Round(time.Millisecond).Seconds()
	if r.recorded {
		signal.Meta = cortext.Meta{"offset": offset}
		maps.Copy(signal.Meta, r.note.Meta)
	}
	p, err := r.process(ctx, signal)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	line := eventLine{JSON: packet.From(p), Offset: offset, Losses: r.losses}
	if p.Stored != nil && p.Stored.ID != 0 && !p.Stored.Replayed {
		r.stored++
		if found, err := r.engine.Get(ctx, cortext.Filter{Scope: r.scope}, p.Stored.ID); err == nil { // unless evicted since
			line.Memory = &found[0]
		}
	}
	if r.json {
		return cmp.Or(r.printJSON(line), r.flush())
	}
	switch {
	case line.Memory != nil:
		r.printf("%s", memoryLine(*line.Memory))
	case p.ShouldInterrupt && p.Transcript != "":
		r.printf("heard: %s", excerpt(p.Transcript))
	}
	if p.Stored != nil {
		r.printOutcome(ctx, p)
	}
	if p.ShouldInterrupt {
		r.printf("  ! %s", memoryLine(p.Retrieved[0].Memory))
	}
	return r.flush()
}
