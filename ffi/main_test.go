package main

import (
	"sync/atomic"
	"testing"
)

func TestAPanicBecomesAStatus(t *testing.T) {
	if o := answer(func() (any, error) { panic("a fault") }); o.status != 2 || o.error == nil || o.reply != nil {
		t.Errorf("got %+v", o)
	}
}

func TestStoppingEndsTheContext(t *testing.T) {
	var stop atomic.Int32
	ctx, release := until(&stop)
	defer release()
	if ctx.Err() != nil {
		t.Fatal("it ended unasked")
	}
	stop.Store(1)
	<-ctx.Done()
}
