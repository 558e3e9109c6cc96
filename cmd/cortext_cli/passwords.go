package main

import (
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/cortext/cortext/internal/addr"
)

// hasPassword reports whether an address is a URL that holds a password, or is so malformed that it may.
func hasPassword(address string) bool {
	if !addr.IsURL(address) {
		return false
	}
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	u.RawQuery = u.Query().Encode()
	return u.String() != addr.Redacted(address)
}

// withoutPasswords takes out of a message those of the URLs among a command's words, which
// a mistake in the command may have quoted. A word may also be a flag with its value.
func withoutPasswords(message string, words []string) string {
	for _, word := range words {
		if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
			word = value
		}
		if hasPassword(word) {
			shown := addr.Redacted(word)
			message = strings.NewReplacer(word, shown, strings.Replace(word, "://", ":/", 1), shown).Replace(message) // as a path too
		}
	}
	return message
}

// checkAgentsURL keeps a password out of the agents' settings, and off the command lines that they run.
func (a *app) checkAgentsURL(db string, carried bool) error {
	const advice = "put the password in ~/.pgpass, or the whole URL in the settings file as db"
	if carried && hasPassword(db) {
		return hinted{errors.New("agents cannot be given a URL with a password, since other users can see a command line"), advice + "; $PGPASSWORD serves where agents inherit it"}
	}
	if addr.IsURL(db) && !hasPassword(db) && os.Getenv("PGPASSWORD") != "" {
		a.warn("an agent may not inherit $PGPASSWORD: " + advice)
	}
	return nil
}
