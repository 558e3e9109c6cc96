package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"time"

	"github.com/spf13/pflag"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
)

// syncSchedule is serve's flags for syncing.
type syncSchedule struct {
	syncOptions
	every time.Duration
}

func (o *syncSchedule) addFlags(f *pflag.FlagSet) {
	f.Var(textFlag(&o.place), "sync", "keep in sync with the folder or s3:// URL `REMOTE`")
	f.Var(intervalFlag(&o.every), "sync-every", "the `TIME` between syncs (default 1m)")
	o.addKeyFlag(f)
}

// start syncs now and then, if there is a remote, until stop is called.
func (o syncSchedule) start(ctx context.Context, a *app, log *log.Logger) (stop func(), err error) {
	if o == (syncSchedule{}) {
		return func() {}, nil
	}
	if o.place == "" {
		return nil, errors.New("the other flags for syncing need --sync, which names the remote")
	}
	key, err := o.key.read(a)
	if err != nil {
		return nil, err
	}
	remote, err := bucket.Open(ctx, o.place)
	if err != nil {
		return nil, err
	}
	return inBackground(ctx, remote, func(ctx context.Context) {
		for ctx.Err() == nil {
			s, err := a.engine.Sync(ctx, remote, cortext.SyncOptions{Scope: a.scope, Key: key})
			if ctx.Err() == nil {
				logSync(log, a.scope, s, err)
			}
			select {
			case <-time.After(cmp.Or(o.every, time.Minute)):
			case <-ctx.Done():
			}
		}
	}), nil
}

// logSync says nothing of a sync that had nothing to do.
func logSync(log *log.Logger, scope cortext.Scope, s cortext.Synced, err error) {
	for _, warning := range s.Warnings {
		log.Printf("sync: %s", warning)
	}
	if err != nil {
		log.Printf("sync failed, and will be tried again: %v", err)
	} else if s.Received+s.Forgotten+s.Sent > 0 {
		log.Printf("sync: %s", syncLine(s, scope))
	}
}
