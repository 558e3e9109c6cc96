package secrets

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// defaultPatterns name the files whose job is to hold secrets.
var defaultPatterns = []string{
	".env", ".env.*", "*.env", ".envrc", ".dev.vars",
	"*.{pem,key,p8,p12,pfx,jks,keystore,ppk,kdbx,gpg,ovpn,tfvars,tfstate}", "*.tfstate.*", "*.tfvars.json", "id_{rsa,dsa,ecdsa,ed25519}*",
	".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store", ".config/gcloud", ".config/gh/hosts.yml", ".docker/config.json", ".codex/auth.json",
	".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".vault-token", "kubeconfig", "/etc/shadow",
	"{,.}{secret,secrets,credentials}.{json,yaml,yml,toml,ini,txt}", ".secrets", "service{-,_,}account*.json", "client_secret*.json",
}

// Exclusions say which paths are never captured. The zero value has the default patterns.
type Exclusions struct{ more []string }

// Exclude adds glob patterns to the defaults. One that starts with a slash is
// matched from the root, and any other at every depth. ** spans folders, a
// folder takes in all below it, and letter case does not matter.
func Exclude(patterns ...string) (Exclusions, error) {
	var x Exclusions
	for _, given := range patterns {
		pattern := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(filepath.ToSlash(given)), "./"), "/")
		if pattern == "" || strings.HasPrefix(pattern, "!") || !doublestar.ValidatePattern(pattern) {
			return x, fmt.Errorf("%q is not a pattern such as *.key or private/**", given)
		}
		// Any home folder will do, since too wide a pattern is the safer mistake.
		x.more = append(x.more, strings.TrimPrefix(pattern, "~/"))
	}
	return x, nil
}

// Match reports whether a path is excluded, or is a link to one that is.
func (x Exclusions) Match(name string) bool {
	target, err := filepath.EvalSymlinks(name)
	return x.match(name) || err == nil && target != name && x.match(target)
}

func (x Exclusions) match(name string) bool {
	name = path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
	matches := func(pattern string) bool {
		name := name
		if strings.HasPrefix(pattern, "/") && filepath.VolumeName(pattern) == "" {
			name = strings.TrimPrefix(name, filepath.VolumeName(name)) // on Windows, the root of any drive
		} else {
			pattern = "**/" + strings.TrimLeft(pattern, "/")
		}
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	}
	return slices.ContainsFunc(defaultPatterns, matches) || slices.ContainsFunc(x.more, matches)
}

// MatchCommand reports whether a shell command names an excluded path.
func (x Exclusions) MatchCommand(command string) bool {
	separates := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&<>()=,:@", r) }
	for word := range strings.FieldsFuncSeq(command, separates) {
		if len(word) <= reach && x.match(word) {
			return true
		}
	}
	return false
}
