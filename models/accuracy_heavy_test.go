//go:build heavy

package models

import (
	"testing"

	"github.com/cortext/cortext/models/hub"
)

func TestMultilingualModelAccuracy(t *testing.T) { testAccuracy(t, hub.Multilingual) }

func TestMultilingualPassages(t *testing.T) {
	e, _ := realEncoder(t, hub.Multilingual, 0)
	testPassageBoundaries(t, e)
}

func TestMultilingualModelNeedsNoCentre(t *testing.T) { testNoCentre(t, hub.Multilingual) }
