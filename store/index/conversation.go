package index

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

const (
	// conversationReach is how many turns on each side of a candidate stand for its session.
	conversationReach = 100
	// maxInterleaved is how many other memories in a row may interrupt a session.
	maxInterleaved = 16
)

// A conversation also knows where its turns lie.
type conversation struct {
	memory.Conversation
	places []place
}

// locate returns the conversation around p, and p's turn in it.
func (s *search) locate(p place) (*conversation, int) {
	thread := s.card(p).Thread
	if thread == 0 {
		return s.newConversation([]place{p}), 0
	}
	for _, c := range s.threads[thread] {
		if at, found := slices.BinarySearch(c.places, p); found {
			return c, at
		}
	}
	places := s.follow(nil, p, thread, -1)
	slices.Reverse(places)
	at := len(places)
	c := s.newConversation(s.follow(append(places, p), p, thread, +1))
	s.threads[thread] = append(s.threads[thread], c)
	return c, at
}

// follow appends the turns of a thread on one side of p, the nearest first.
func (s *search) follow(places []place, p place, thread uint32, direction int) []place {
	for turns, others := 0, 0; turns < conversationReach && others <= maxInterleaved; {
		var ok bool
		if p, ok = s.selected.step(p, direction); !ok {
			break
		}
		if others++; s.card(p).Thread == thread {
			places = append(places, p)
			turns, others = turns+1, 0
		}
	}
	return places
}

func (s *search) newConversation(places []place) *conversation {
	c := &conversation{places: places, Conversation: memory.Conversation{
		Cards:   make([]*memory.Card, len(places)),
		Counts:  s.countTerms(places),
		Cosines: make([]float32, len(places)),
	}}
	for at, p := range places {
		c.Cards[at] = s.card(p)
	}
	return c
}

// around returns the range of the turns within reach of turn at.
func (c *conversation) around(at, reach int) (first, end int) {
	return max(at-reach, 0), min(at+reach+1, len(c.places))
}
