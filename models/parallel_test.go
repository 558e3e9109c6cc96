package models

import (
	"strings"
	"testing"
)

func TestAWorkersPanicIsAnError(t *testing.T) {
	err := inParallel(t.Context(), 2, 4, func(int, *workspace) error { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("error %v", err)
	}
}
