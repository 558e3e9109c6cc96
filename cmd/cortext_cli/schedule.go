package main

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/backups"
	"github.com/cortext/cortext/internal/server"
)

// scheduleOptions are serve's flags for backups.
type scheduleOptions struct {
	place string
	every time.Duration
	keep  int
	key   backupKey
}

func (o *scheduleOptions) addFlags(f *pflag.FlagSet) {
	f.Var(textFlag(&o.place), "backup", "take backups into the folder or s3:// URL `PLACE`")
	f.Var(intervalFlag(&o.every), "backup-every", "the `TIME` between backups (default 24h)")
	f.Var(countFlag(&o.keep, 1), "backup-keep", "keep the newest `N` of them (default 7)")
	o.key.addFlag(f)
}

func intervalFlag(every *time.Duration) pflag.Value {
	return setter(func(value string) (err error) {
		if *every, err = time.ParseDuration(value); err != nil || *every < time.Second {
			return errors.New("want a time such as 30m or 24h, of a second at least")
		}
		return nil
	})
}

// start runs the schedule, if there is one, until stop is called, and has the server report on it.
func (o scheduleOptions) start(ctx context.Context, a *app, serving *server.Options) (stop func(), err error) {
	if o == (scheduleOptions{}) {
		return func() {}, nil
	}
	if o.place == "" {
		return nil, errors.New("the other flags for backups need --backup, which says where they go")
	}
	s := &backups.Schedule{Options: cortext.BackupOptions{Scope: a.scope}, Every: cmp.Or(o.every, 24*time.Hour), Keep: cmp.Or(o.keep, 7), Log: serving.Log}
	if s.Options.Key, err = o.key.read(a); err != nil {
		return nil, err
	}
	if s.Bucket, err = bucket.Open(ctx, o.place); err != nil {
		return nil, err
	}
	serving.Backups = s.Status
	return inBackground(ctx, s.Bucket, func(ctx context.Context) { s.Run(ctx, a.engine) }), nil
}

// inBackground runs work that uses a bucket. Stop ends the work, waits for it, and closes the bucket.
func inBackground(ctx context.Context, b *bucket.Bucket, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	return func() {
		cancel()
		running.Wait()
		b.Close()
	}
}
