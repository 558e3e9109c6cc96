package hook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cortext/cortext/internal/addr"
)

const (
	// conversationLife is how long Claude Code keeps a conversation to be resumed, by default.
	conversationLife = 30 * 24 * time.Hour
	// mostInjected is more memories than a context window holds between compactions.
	mostInjected = 2000
)

// A conversation is what the agent has of one already. It holds no text.
type conversation struct {
	// Since is the last compaction or clear. The agent has the turns from then on.
	Since time.Time `json:"since,omitzero"`
	// Injected are the memories that it has been shown since.
	Injected []int64 `json:"injected"`

	path string
}

// folderOf returns the folder, beside a store, of the hook's log and conversations.
// For an address that has none, it is one in which nothing can be made.
func folderOf(store string) string {
	path, err := addr.Local(store)
	if err != nil {
		return os.DevNull
	}
	return path + "-hook"
}

// loadConversation returns a blank one if there is no record, at the cost of a repetition.
func loadConversation(store, session string) (c conversation, found bool) {
	sum := sha256.Sum256([]byte(session))
	c.path = filepath.Join(folderOf(store), fmt.Sprintf("%x.json", sum[:12]))
	data, err := os.ReadFile(c.path)
	found = err == nil && json.Unmarshal(data, &c) == nil
	return c, found
}

// save writes in place, since Claude Code runs the starts and prompts of a conversation one at a time.
func (c conversation) save(injected []int64) error {
	c.Injected = append(c.Injected, injected...)
	c.Injected = c.Injected[max(len(c.Injected)-mostInjected, 0):]
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return writeFile(c.path, os.O_TRUNC, string(data))
}

// sweepConversations removes those that have long been idle, as far as it can.
func sweepConversations(store string) {
	entries, _ := os.ReadDir(folderOf(store))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".json" && time.Since(info.ModTime()) > conversationLife {
			_ = os.Remove(filepath.Join(folderOf(store), entry.Name()))
		}
	}
}
