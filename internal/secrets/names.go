package secrets

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/strs"
)

// A kind is what a name says about its value.
type kind int

const (
	harmless kind = iota
	doubtful      // such as "key" or "token": a secret if it looks generated
	secret        // such as "api_key": a secret unless it looks like code
	password      // the same, and it may be a plain word
)

// stems are what every name that is not harmless contains.
var stems = []string{"pass", "pw", "secret", "token", "key", "auth", "cred", "sig", "pin", "_pat", "cookie", "sess", "contrase", "senha", "wachtwoord", "psk", "salt", "mnemonic", "appid"}

const (
	// qualifiers may follow the word that gives a name its kind: DB_PASSWORD_PROD.
	qualifiers = " prod production dev development staging test local live old new base value data b64 base64 plain confirm confirmation "
	// keyUses make a key or a token a secret.
	keyUses = " api secret access private auth signing encryption master license licence app account client refresh bearer bot admin service shared deploy subscription "
	// attributes end the names of what is known about a secret, and is none: TOKEN_ADDRESS.
	attributes = " id ids address url uri endpoint name arn file path dir hash fingerprint header prefix version type "
)

// kindOf reads a name in any of the cases that programs use.
func kindOf(name string) kind {
	words := wordsOf(name)
	for len(words) > 1 && (among(words[len(words)-1], qualifiers) || all(words[len(words)-1], isDigit)) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return harmless
	}
	last, before := strings.TrimRight(words[len(words)-1], "0123456789"), ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	endsIn := func(suffix string) bool { return strings.HasSuffix(last, suffix) }
	switch shouted := !some(name, isLower); {
	case among(before, " public pub publishable page next idempotency cache has is use show no "):
		return harmless
	case endsIn("password") || endsIn("passwd") || among(last, " passphrase passcode passwort contraseña senha wachtwoord "):
		return password
	case among(last, " pass pwd pw ") && shouted && before != "", among(last, " dbpass sshpass requirepass storepass keypass pgpass "):
		return password
	case among(last, " pass pwd pw ") && name != "PASS" && name != "PWD", endsIn("secret"), last == "psk", last == "pin" && before == "":
		return secret
	case last == "key" || endsIn("token"):
		if among(before, keyUses) || last != "key" && shouted && before != "" || among(strings.TrimSuffix(last, "token"), keyUses) {
			return secret
		}
		return doubtful
	case endsIn("key") && among(strings.TrimSuffix(last, "key"), keyUses):
		return secret
	case last == "mnemonic" && shouted:
		return password
	case among(last, " auth authorization pat cred creds credential credentials sig signature cookie sessionid jsessionid phpsessid appid "):
		return doubtful
	case shouted && !among(last, attributes) && slices.ContainsFunc(words, func(word string) bool { // API_KEY_WEATHER
		return among(strings.TrimSuffix(word, "s"), " password secret token key salt ")
	}):
		return doubtful
	}
	return harmless
}

// wordsOf splits snake_case, kebab-case and camelCase into words in lower case.
func wordsOf(name string) (words []string) {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("_-. ", r) }) {
		start := 0
		for i := 1; i < len(part); i++ {
			if isUpper(part[i]) && (!isUpper(part[i-1]) || i+1 < len(part) && isLower(part[i+1])) {
				words, start = append(words, strs.LowerASCII(part[start:i])), i
			}
		}
		words = append(words, strs.LowerASCII(part[start:]))
	}
	return words
}

// holdsQuoted reports whether a string with a name of this kind is a secret.
func (k kind) holdsQuoted(name, value string) bool {
	switch {
	case k == harmless || placeholder(value):
		return false
	case k == doubtful || generated(value):
		return generated(value)
	case strings.EqualFold(name, value) || among(strs.LowerASCII(value), types):
		return false
	case strings.Contains(value, " "): // a phrase, unless it is a label or a message
		return k == password && !strings.Contains(strs.LowerASCII(value), "pass") && !among(strs.LowerASCII(value[:run(value, isBare)]), functionWords)
	case k == password:
		return true
	}
	// "X-Api-Key" and "access_token" name a secret, and are none.
	return len(value) >= 4 && (some(value, isDigit) || kindOf(value) == harmless || len(wordsOf(value)) > 3)
}

// Words that follow "password:" or "the password is" and are no password.
const (
	types         = " string str text bytes byte int integer number bool boolean any object true false null nil none undefined required optional secretstr varchar char "
	functionWords = " a an the this that these those it its is are was be been not no yes and or but if then else when while for from to of in on at by with as " +
		"into use see must should can cannot will may has have enter type set please your you my our his her their we they what which how where one some at least " +
		"too very also still just only now here there all each same await new self return func function lambda "
	describingWords = " wrong right correct incorrect invalid valid weak strong short long blank empty missing secure insecure safe unsafe good bad fine okay " +
		"simple complex easy hard different unknown known hidden secret private public plain plaintext sent kept lost stolen forgotten given shown taken " +
		"written reset set old new unique random mandatory necessary important present absent null default below above ready gone broken " +
		"value input data result arg args param field prompt user name hash key token true false case common enough unset required optional hashed encrypted changed expired "
)

// everyday reports whether a word more likely tells of a password than is one.
func everyday(word string) bool {
	word = strs.LowerASCII(word)
	for _, suffix := range []string{"ed", "ing", "ly", "able", "ible", "ive", "ous", "ful", "tion", "ent", "ial"} {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return common(word)
}

// common is [everyday] for the words that are listed.
func common(word string) bool {
	word = strs.LowerASCII(word)
	return len(word) < 4 || among(word, types) || among(word, functionWords) || among(word, describingWords)
}
