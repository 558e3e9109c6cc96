package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	alnum  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	hex    = "0123456789abcdef"
	base32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

// A mint makes secrets at run time, so that none stands in this file.
type mint struct{ *rand.Rand }

func newMint() mint { return mint{rand.New(rand.NewPCG(1, 2))} }

func (m mint) of(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(b)
}

// requireRedacted puts a secret for § in each line of forms, in which ¶ is a line break.
func requireRedacted(t *testing.T, forms string, secrets ...string) {
	t.Helper()
	for form := range strings.SplitSeq(strings.TrimSpace(forms), "\n") {
		form = strings.ReplaceAll(form, "¶", "\n")
		for _, secret := range secrets {
			if got, want := Redact(strings.ReplaceAll(form, "§", secret)), strings.ReplaceAll(form, "§", Mark); got != want {
				t.Errorf("with %q: got %q, want %q", secret, got, want)
			}
		}
	}
}

func TestTokensAreKnownByTheirPrefix(t *testing.T) {
	m := newMint()
	for range 50 {
		requireRedacted(t, `
§
Use § for now.
Try §.
call("§", 3)
"line\n§\n"
这是§。`,
			"AKIA"+m.of(base32, 16), "ghp_"+m.of(alnum, 36), "github_pat_"+m.of(alnum, 22)+"_"+m.of(alnum, 59), "glpat-"+m.of(alnum, 20),
			"sk-"+m.of(alnum, 48), "sk-ant-api03-"+m.of(alnum+"-_", 93)+"AA", "sk-proj-"+m.of(alnum+"-_", 400), "sk_live_"+m.of(alnum, 24),
			"xoxb-"+m.of(hex[:10], 12)+"-"+m.of(hex[:10], 12)+"-"+m.of(alnum, 24), "AIza"+m.of(alnum, 35), "hf_"+m.of(alnum[:52], 34),
			"npm_"+m.of(alnum, 36), "SG."+m.of(alnum, 22)+"."+m.of(alnum, 43), "dop_v1_"+m.of(hex, 64), "ghp_"+strings.Repeat("a", 36),
			"eyJ"+m.of(alnum, 33)+".eyJ"+m.of(alnum, 500)+"."+m.of(alnum, 43))
	}
}

func TestGeneratedValuesAreKnownByTheirName(t *testing.T) {
	m := newMint()
	for range 20 {
		requireRedacted(t, `
export SERVICE_API_KEY=§
aws_secret_access_key = §
{"token": "§", "user": "ann"}
const apiKey = '§';
client_secret: §
curl -H "Authorization: Bearer §" https://example.com
curl -H 'X-Api-Key: §' https://example.com
Authorization: Basic §
GET /v1/items?access_token=§&page=2
deploy --token § --force
//registry.example.com/:_authToken=§
My API key is §, keep it safe.
The token for staging is §.
DefaultEndpointsProtocol=https;AccountKey=§;EndpointSuffix=example.com
API_KEY_WEATHER=§
HASH_SALT=§
Here is my API key:¶¶§
The API key you need is §
SECRET_KEY_BASE=§`, m.of(hex, 32), m.of(alnum, 40), m.of(alnum, 20)+"/"+m.of(alnum, 20)+"+A==", m.of(alnum, 600))
	}
}

func TestPasswords(t *testing.T) {
	word := "sword" + "fish"
	requireRedacted(t, `
DB_PASSWORD=§
export PGPASSWORD=§ && psql
Set DB_PASSWORD=§ in the shell.
Set DB_PASSWORD to §
docker run -e MYSQL_ROOT_PASSWORD=§ mysql
SMTP_PASS="§"
DB_PASSWORD_PROD=§
db:¶  password: §¶  port: 5432
password = §
spring.datasource.password=§
{"user":"ann","password":"§"}
"{\"password\": \"§\"}"
connect(user='ann', password='§')
password: str = "§"
os.environ["DB_PASSWORD"] = "§"
os.Setenv("DB_PASSWORD", "§")
'password' => '§',
<password>§</password>
- name: DB_PASSWORD¶  value: §
Server=db;User Id=sa;Password=§;Encrypt=true
tool --password § --verbose
tool --db-password=§
mysql -u root -p§ shop
sshpass -p '§' ssh host
docker login -u ann -p § example.com
redis-cli -h cache -a §
curl -u ann:§ https://example.com
postgres://ann:§@db.example.com:5432/shop
redis://:§@cache
ann:§@tcp(db:3306)/shop
CREATE USER ann WITH PASSWORD '§';
CREATE USER ann IDENTIFIED BY '§';
my password is §
The wifi password is §.
The password for the staging database is §, by the way.
My password is "§".
**Password:** §
Password: §`, "summer"+"2024", word, "Tr0ub4dor"+"&3", "p@ss"+"W0rd", "hunter"+"2", "Qa(ju"+"O4.yB7", "8675"+"309")
	requireRedacted(t, `
I changed the password to § yesterday.
machine example.com login ann password §
Our password's §
| password | § |
Use § as the password.
echo '§' | sudo -S ls
get(url, auth=("ann", "§"))
Log in with password § please.
Mein Passwort ist §
DB_PASSWORD= §
process.env.DB_PASSWORD || "§"
page.fill('#password', '§')
Password:¶§
The new password:¶§ (keep it safe)
db:¶  password: |¶    §¶  port: 5432
"password":¶  "§"
Here is the password:¶¶`+"```sh¶§¶```"+`
The password I use is §
The password for user admin on the staging box is §.
§ is the password
Password → §
password：§
数据库密码是§。
Пароль: §
mot de passe : §
login: admin / §
The creds are admin:§.
BASIC_AUTH=ann:§
psk="§"
curl https://example.com \¶  -u ann:§
mysql -h db \¶  -u root \¶  -p§
gh secret set API_KEY --body "§"
aws secretsmanager create-secret --name db --secret-string §
aws ssm put-parameter --name db --value §
echo § | docker login -u ann --password-stdin
htpasswd -b users ann §
openssl enc -aes-256-cbc -k § -in a
zip -P § a.zip b
7z a -p§ a.7z b
ldapsearch -D cn=admin -w §
smbclient -U ann%§ //host/share
sqlplus ann/§@orcl
mosquitto_pub -u ann -P §
rabbitmqctl add_user ann §
ConvertTo-SecureString "§" -AsPlainText
smtp.login("ann@example.com", "§")
DriverManager.getConnection(url, "root", "§")
postgres:\/\/ann:§@db\/shop
postgres%3A%2F%2Fann%3A§%40db`, "summer"+"2024")
	requireRedacted(t, "DB_PASSWORD=§\ntool --password § -v", "correct.horse"+".battery", "Text!"+"2024", "yourmom"+"2024", "a(1)"+"[b]c")
	requireRedacted(t, "My password is §", "2024"+"summer", "!Summer"+"2024")
	requireRedacted(t, `DB_PASSWORD="§"`, "the quick "+"brown fox", "my pass "+"2024")
	requireRedacted(t, `password = "§"`, "correct horse "+"battery staple", `a\"b`+"c(d)")
	requireRedacted(t, `https://§@example.com/repo.git`, newMint().of(hex, 40))
	requireRedacted(t, `Cookie: §`, "sid="+newMint().of(hex, 40)+"; theme=dark")
}

func TestPrivateKeys(t *testing.T) {
	m := newMint()
	for _, label := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		for _, br := range []string{"\n", "\r\n", `\n`, " ", "\n    "} {
			cut := "-----BEGIN " + label + "-----" + strings.Repeat(br+m.of(alnum+"+/", 64), 30)
			requireRedacted(t, "Here it is:¶§¶Is that all?", cut, cut+br+"Ab=="+br+"-----END "+label+"-----")
		}
	}
}

const ordinary = `password = getpass()
password = os.environ["DB_PASSWORD"]
password := r.FormValue("password")
const apiKey = process.env.API_KEY;
self.password = password
connect(user=user, password=password)
User{Name: name, Password: pw, Token: tok}
token: string
password: Option<String>,
password: str = None
secret: Uint8Array
key.PrivateKey = MarshalPKCS1PrivateKey(k)
a.encryptionKey1024 = b.encryptionKey1024
DROP_PASS = 0x0
modePassword | modeHost | modePath,
Season pass: $10/month
Client(secret=oauth2_secret)
1. **Use a Password Manager**: it helps.
max_tokens=4096
MAX_TOKENS=4096
token_type: bearer
PASSWORD_FILE=/run/secrets/db
PASSWORD_MIN_LENGTH=12
DB_PASSWORD=${DB_PASSWORD}
DB_PASSWORD=$SECRET
DB_PASSWORD= make test
config.update(SECRET_KEY=os.environ["KEY"], DB_PASSWORD=settings.DB_PASSWORD, API_KEY=load())
TOKEN_ADDRESS=0x9fceb02d0ae598e95dc970b74767f19372d61af8
PASSWORD_HASHER=argon2id
login: https://example.com:8443
The password is 12-character.
Add DB_PASSWORD to Vercel.
API_KEY=<your key>
OPENAI_API_KEY=your_key_here
token: ${{ secrets.GITHUB_TOKEN }}
PWD=/home/ann
--- PASS: TestThing2 (0.01s)
{"password": "Password is required"}
print("Enter password: " + hint + "!")
if password == "" {
const tokenHeader = "X-Auth-Token"
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
id: 123e4567-e89b-12d3-a456-426614174000
key: user_profile_v2
https://example.com:8080/@ann and ssh://git@example.com/repo
postgres://ann:${PASSWORD}@db/shop
docker login --password-stdin -u ann
docker run --name mysql -p 3306:3306 mysql
mysql -u root -p shop
Authorization: Bearer $TOKEN
Use Bearer authentication.
The password is required, and the old password was wrong.
My password is stored in 1Password.
The password is too short.
The password must be 12 characters.
The secret is patience.
The key is consistency.
We use sk-learn-compatible-estimators-only here.
It starts with -----BEGIN RSA PRIVATE KEY----- and has many lines.`

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for line := range strings.SplitSeq(ordinary, "\n") {
		if got := Redact(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestRedactValue(t *testing.T) {
	for name, want := range map[string]string{"db_password": Mark, "season": "summer"} {
		if got := RedactValue(name, "summer"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for line := range strings.SplitSeq(ordinary, "\n") {
		f.Add(line)
	}
	f.Add("A_PASSWORD=abc1 a://b:cde@f curl -u a:bcd")
	token := "ghp_" + newMint().of(alnum, 36)
	f.Fuzz(func(t *testing.T, text string) {
		got := Redact(text + "\n " + token)
		if strings.Contains(got, token) {
			t.Errorf("%q hid a token", text)
		}
		if again := Redact(got); again != got {
			t.Errorf("%q became %q and then %q", text, got, again)
		}
	})
}

// BenchmarkRedact shows that the time per byte does not grow with the text, however dense its keywords.
func BenchmarkRedact(b *testing.B) {
	for _, unit := range []string{"The vet moved to July 14. ", ordinary, "sk-", "password=", `password="`, "password ", "curl ", "a://", "-----BEGIN PRIVATE KEY-----"} {
		for size, bytes := range map[string]int{"100KB": 1e5, "1MB": 1e6} {
			text := strings.Repeat(unit, bytes/len(unit))
			b.Run(unit[:min(len(unit), 12)]+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Redact(text)
				}
			})
		}
	}
}
