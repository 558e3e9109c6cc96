package secrets

import "strings"

// An issuer's tokens are known by their prefix, whatever stands around them.
type issuer struct {
	prefixes string // separated by spaces
	shortest int    // of what follows the prefix
	in       func(byte) bool
}

var issuers = []issuer{
	{"AKIA ASIA ABIA ACCA", 16, func(c byte) bool { return isUpper(c) || isDigit(c) }},       // AWS
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20, isWord},                                     // GitHub
	{"glpat- gldt- glrt- glptt- glcbt- gloas-", 20, isDotted},                                // GitLab
	{"sk- sk_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_ hf_ nvapi- tvly-", 20, isName},    // models, Stripe
	{"xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", 16, isName},                          // Slack
	{"AIza GOCSPX-", 24, isName},                                                             // Google
	{"ya29. 1//0 SG. hvs. hvb. dp.pt. dp.st.", 24, isDotted},                                 // Google, SendGrid, Vault, Doppler
	{"npm_ pypi-AgE rubygems_ dckr_pat_ AKCp", 24, isName},                                   // registries
	{"dop_v1_ doo_v1_ dapi nfp_ sbp_ sb_secret_ pscale_ tskey- pul- HRKU-", 28, isName},      // hosting
	{"shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- xkeysib- lin_api_ ntn_ PMAK-", 22, isName}, // services
	{"glsa_ glc_ sntrys_ sntryu_ ATATT3 ops_eyJ", 30, isToken},
	{"AGE-SECRET-KEY-1", 50, isAlnum},
	{"LS0tLS1CRUdJTiBQUklWQVRF LS0tLS1CRUdJTiBSU0EgUFJJVkFURS LS0tLS1CRUdJTiBPUEVOU1NI", 40, isBase64}, // key blocks in base64
}

// tokens finds the tokens of known issuers, and JSON web tokens.
func (s *scan) tokens() {
	for _, by := range issuers {
		for prefix := range strings.SplitSeq(by.prefixes, " ") {
			s.prefixed(prefix, by.in, func(body string) bool {
				// A phrase such as "sk-learn-compatible-estimators" has no long piece.
				return len(body) >= by.shortest && (generated(body) || hasLongPiece(body))
			})
		}
	}
	s.prefixed("eyJ", isDotted, func(body string) bool {
		return strings.Contains(body, ".eyJ") || len(body) == reach || strings.Count(body, ".") >= 2 && generated(body)
	})
}

func hasLongPiece(s string) bool {
	const long = 16
	for piece := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if len(piece) >= long {
			return true
		}
	}
	return false
}

// prefixed finds the words that have a prefix and then a body that is accepted.
func (s *scan) prefixed(prefix string, in func(byte) bool, accept func(body string) bool) {
	for end := 0; ; {
		i := strings.Index(s.text[end:], prefix)
		if i < 0 {
			return
		}
		start := end + i
		end = start + len(prefix)
		if rest := s.text[end:]; s.beginsWord(start) && accept(rest[:run(near(rest), in)]) {
			end += len(strings.TrimRight(rest[:run(rest, in)], "."))
			s.add(start, end)
		}
	}
}

// beginsWord allows for escapes such as \n and %3D before the offset.
func (s *scan) beginsWord(at int) bool {
	return at == 0 || !isAlnum(s.text[at-1]) || at > 1 && s.text[at-2] == '\\' || at > 2 && s.text[at-3] == '%'
}

// privateKeys finds PEM and PGP blocks, also those that are cut short or lie within a string.
func (s *scan) privateKeys() {
	s.each("-----begin ", func(start int) int {
		const dashes = "-----"
		label, _, closed := strings.Cut(near(s.lower[start+len(dashes):]), dashes)
		if !closed || !strings.Contains(label, "private key") {
			return 0
		}
		body := start + len(label) + 2*len(dashes)
		end := body + keyMaterial(s.text[body:])
		if end == body {
			return 0 // the header is only mentioned
		}
		footer := dashes + "end" + strings.TrimPrefix(label, "begin") + dashes
		if i := strings.Index(near(s.lower[end:]), footer); i >= 0 {
			end += i + len(footer)
		}
		s.add(start, end)
		return end
	})
}

// keyMaterial returns the end of the last long run of base64 that is near the
// one before it, and before any footer. Headers, quotes and line numbers may lie between.
func keyMaterial(text string) (end int) {
	const long, longestGap = 20, 128
	for i := 0; i < len(text) && i-end < longestGap && !strings.HasPrefix(text[i:], "-----"); {
		n := run(text[i:], isBase64)
		if i += max(n, 1); n >= long {
			end = i
		}
	}
	return end
}

// urls finds the password, or a token in place of the user, in scheme://user:password@host.
func (s *scan) urls() {
	s.each("://", func(at int) int {
		start := at + len("://")
		url := near(s.text[start:])
		url = url[:run(url, isBare)]
		first := strings.IndexByte(url, '@')
		if first < 0 {
			return 0
		}
		// People leave an @ in a user or a password unescaped, so the host follows the last.
		rest, _, _ := strings.Cut(url[first:], "/")
		user, password, has := strings.Cut(url[:first+strings.LastIndexByte(rest, '@')], ":")
		port := run(password, isDigit)
		switch isPort := port > 0 && port < len(password) && oneOf(password[port], "/?"); {
		case strings.ContainsAny(user, "/?#[") || isPort: // the @ is in the path
		case generated(user) && (!has || password == "" || password == "x-oauth-basic"):
			s.add(start, start+len(user))
		case has && !placeholder(password):
			s.add(start+len(user)+1, start+len(user)+1+len(password))
		}
		return 0
	})
}
