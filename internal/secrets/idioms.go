package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// An idiom gives away a secret that has no name. Its pattern is compiled when
// its keyword first occurs, is matched from there, and captures the secret.
type idiom struct {
	keyword string
	pattern func() *regexp.Regexp
	accept  func(string) bool
}

func newIdiom(keyword, pattern string, accept func(string) bool) idiom {
	return idiom{keyword, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:` + regexp.QuoteMeta(keyword) + `)` + pattern) }), accept}
}

const (
	arguments = `(?: [^\n|;&]*?)? `
	argument  = `(?:'([^'\n]+)'|"([^"\n]+)"|([^\s'"\x60-][^\s'"\x60]*))`
	token     = `([\w.~+/=%-]+)`
)

func anything(string) bool { return true }

func notAWord(s string) bool { return len(s) >= 6 && (mixed(s) || random(s)) }

var idioms = []idiom{
	newIdiom("authorization", `\\?["']?\]?\s*[:=,]\s*\\?["']?(?i:basic|bearer|token|bot|apikey|key) +`+token, notAWord),
	newIdiom("bearer ", token, generated),
	newIdiom("cookie: ", `([\w.-]+=[\w.~+/=%-]{8}[^\r\n'"]*)`, anything),
	newIdiom("curl", arguments+`(?:-u ?|--user[ =])["']?[^\s:]*:([^\s'"]+)`, anything),
	newIdiom("mysql", `\w*`+arguments+`-p`+argument, anything),
	newIdiom("mariadb", arguments+`-p`+argument, anything),
	newIdiom("sshpass", ` +-p ?`+argument, anything),
	newIdiom("redis-cli", arguments+`-a `+argument, anything),
	newIdiom("mongo", `\w*`+arguments+`-p `+argument, func(s string) bool { return strings.Trim(s, "0123456789:") != "" }),
	newIdiom(" login", arguments+`-p `+argument, anything),
	newIdiom("sqlcmd", arguments+`-P `+argument, anything),
	newIdiom("echo ", argument+` *\| *sudo -S`, anything),
	newIdiom("auth", `(?:=\(|\()["'][^"'\n]*["'], *["']([^"'\n]+)["']`, anything),
	newIdiom("use ", argument+` as (?:the|your|my) (?:\w+ )?password`, notAWord),
	newIdiom("identified ", `(?i:(?:with \w+ )?by) '([^'\n]+)'`, anything),
	newIdiom("hooks.slack.com/", `\w+/([\w/]{20,})`, anything),
	newIdiom("/api/webhooks/", `\d+/([\w-]{20,})`, anything),
	newIdiom("api.telegram.org/bot", `(\d+:[\w-]{20,})`, anything),
}

func (s *scan) idioms() {
	for _, id := range idioms {
		s.each(id.keyword, func(at int) int {
			window := near(s.text[at:])
			groups := id.pattern().FindStringSubmatchIndex(window)
			for i := 2; i < len(groups); i += 2 {
				if groups[i] < 0 {
					continue
				}
				start, end := at+groups[i], at+groups[i+1]
				if value := s.text[start:end]; placeholder(value) || !id.accept(value) {
					break
				}
				if groups[i+1] == len(window) {
					end += run(s.text[end:], isBare)
				}
				s.add(start, end)
				return end
			}
			return 0
		})
	}
	// The Go driver for MySQL writes user:password@tcp(host).
	s.each("@tcp(", func(end int) int {
		start := end
		for start > 0 && end-start < reach && isBare(s.text[start-1]) {
			start--
		}
		if user, password, ok := strings.Cut(s.text[start:end], ":"); ok && !strings.HasPrefix(password, "//") && !placeholder(password) {
			s.add(start+len(user)+1, end)
		}
		return 0
	})
}
