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
	arguments = `(?: (?:\\\r?\n|[^\n|;&])*?)?\s`
	argument  = `(?:'([^'\n]+)'|"([^"\n]+)"|([^\s'"\x60-][^\s'"\x60]*))`
	token     = `([\w.~+/=%-]+)`
	// pair is a user and a password after a label: ": ann / X", " are ann:X".
	pair = `(?::| is| are) +\x60?[\w.@-]+(?: / |:)([^\s'"\x60/]*[^\s'"\x60/.,])(?:[\s\x60.,]|$)`
	// nextASCII is the word after a label in another language, which may have no spaces.
	nextASCII = `(?:[ :：=是为は는—-]|est )*["'\x60]?([!#-&(-_a-~]*[\w!#$%&*])`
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
	newIdiom("mosquitto_", `\w+`+arguments+`-P `+argument, anything),
	newIdiom("zip", arguments+`-P `+argument, anything),
	newIdiom("7z", `a?`+arguments+`-p`+argument, anything),
	newIdiom("ldap", `\w+`+arguments+`-w `+argument, anything),
	newIdiom("openssl", arguments+`-k `+argument, anything),
	newIdiom("smbclient", arguments+`-U ?[^\s%]+%([^\s'"]+)`, anything),
	newIdiom("sqlplus", arguments+`\w+/([^\s@]+)`, anything),
	newIdiom("htpasswd", ` -\w*b\w* (?:\S+ )?\S+ `+argument, notAWord),
	newIdiom("rabbitmqctl", ` (?:add_user|change_password) \S+ `+argument, anything),
	newIdiom("vault login ", token, generated),
	newIdiom("secret set", arguments+`(?:-b|--body|--value)[ =]`+argument, anything),
	newIdiom("put-parameter", arguments+`--value[ =]`+argument, notAWord),
	newIdiom("--secret-string", `[ =]`+argument, anything),
	newIdiom("securestring ", `(?:-String )?(?:'([^'\n]+)'|"([^"\n]+)")`, anything),
	newIdiom("echo ", `(?:-n )?`+argument+` *\| *(?:sudo -S|[^\n|;&]*(?:--password-stdin|--with-token|chpasswd|secret (?:put|set)))`, anything),
	newIdiom("login(", `["'][^"'\n]*["'], *["']([^"'\n]+)["']`, notAWord),
	newIdiom("getconnection(", `[^,\n]+, *"[^"\n]*", *"([^"\n]+)"`, anything),
	newIdiom("login", pair, notAWord),
	newIdiom("cred", `(?:s|entials)`+pair, notAWord),
	newIdiom("_auth=", `["']?\w+:([^\s'"]+)`, notAWord),
	newIdiom("%3a%2f%2f", `[\w.-]*%3[Aa]([\w.~%-]+?)%40`, anything),
	newIdiom(`:\/\/`, `[\w.-]*:([^\s'"@\\]+)@`, anything),
	newIdiom("密码", nextASCII, notAWord),
	newIdiom("パスワード", nextASCII, notAWord),
	newIdiom("비밀번호", nextASCII, notAWord),
	newIdiom("ароль", nextASCII, notAWord),
	newIdiom("mot de passe", nextASCII, notAWord),
	newIdiom("auth", `(?:=\(|\()["'][^"'\n]*["'], *["']([^"'\n]+)["']`, anything),
	newIdiom("use ", argument+` as (?:the|your|my) (?:\w+ )?password`, notAWord),
	newIdiom("identified ", `(?i:(?:with \w+ )?by) '([^'\n]+)'`, anything),
	newIdiom("hooks.slack.com/", `\w+/([\w/]{20,})`, anything),
	newIdiom("/api/webhooks/", `\d+/([\w-]{20,})`, anything),
	newIdiom("api.telegram.org/bot", `(\d+:[\w-]{20,})`, anything),
	newIdiom(":aa", `([\w-]{32,33})(?:[^\w-]|$)`, generated), // the token of a Telegram bot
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
	s.each(" is the password", func(end int) int {
		if start := s.wordBefore(end); mixed(s.text[start:end]) && end-start >= 8 && !placeholder(s.text[start:end]) {
			s.add(start, end)
		}
		return 0
	})
	// The Go driver for MySQL writes user:password@tcp(host).
	s.each("@tcp(", func(end int) int {
		start := s.wordBefore(end)
		if user, password, ok := strings.Cut(s.text[start:end], ":"); ok && !strings.HasPrefix(password, "//") && !placeholder(password) {
			s.add(start+len(user)+1, end)
		}
		return 0
	})
}

// wordBefore returns the start of the bare word that ends at an offset.
func (s *scan) wordBefore(end int) int {
	start := end
	for start > 0 && end-start < reach && isBare(s.text[start-1]) {
		start--
	}
	return start
}
