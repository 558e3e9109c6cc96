package memory

import "strings"

const (
	// Code is the scope above those of all folders.
	Code = "code"
	// TurnPrefix begins a key that stands for some words in one conversation.
	TurnPrefix   = "turn/"
	placedPrefix = "placed/"
)

// PlacedKey returns the key of something in a place, which its tombstone leaves out.
func PlacedKey(what, place string) string { return placedPrefix + what + "@" + place }

// ForgottenAs returns what the tombstone of a key is made of. It leaves out names that
// may change, or renaming a file or deleting a worktree would bring a turn back.
func ForgottenAs(scope, key string) string {
	switch {
	case strings.HasPrefix(key, placedPrefix):
		key, _, _ = strings.Cut(key, "@")
	case strings.HasPrefix(key, TurnPrefix) && strings.HasPrefix(scope, Code+"/"):
		scope = Code
	}
	return scope + "\x00" + key
}
