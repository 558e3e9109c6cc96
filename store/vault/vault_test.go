package vault

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/seal"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() *seal.Key { return must(seal.NewKey(seal.Generate())) }

func connect(t *testing.T, path string, key *seal.Key) *sql.DB {
	t.Helper()
	query, release := Query(key)
	db := must(sql.Open("sqlite3", "file:"+filepath.ToSlash(path)+"?_sync=OFF&_secure_delete=ON&"+query))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close(); release() })
	return db
}

// create has a tiny cache, so that transactions spill to the log and SQLite rewrites their checksums.
func create(t *testing.T, key *seal.Key) (path string, db *sql.DB) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "db")
	db = connect(t, path, key)
	must(db.Exec(`PRAGMA journal_mode = WAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = 5; PRAGMA wal_autocheckpoint = 50;
		CREATE TABLE quokkas (id INTEGER PRIMARY KEY, text)`))
	return path, db
}

func files(path string) map[string]string {
	all := map[string]string{}
	for _, name := range must(filepath.Glob(path + "*")) {
		all[strings.TrimPrefix(name, path)] = string(must(os.ReadFile(name)))
	}
	return all
}

// crashed returns a copy of a database and its log, as a crash would leave them.
func crashed(t *testing.T, database, log string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "db")
	if err := errors.Join(os.WriteFile(path, []byte(database), 0o600), os.WriteFile(path+LogSuffix, []byte(log), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func digest(db *sql.DB) (text string, err error) {
	err = db.QueryRow("SELECT (SELECT * FROM pragma_integrity_check) || coalesce(group_concat(id || text), '') FROM quokkas").Scan(&text)
	return text, err
}

func code(err error) sqlite3.ErrNo {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.Code
}

func TestItAgreesWithAPlainDatabaseAndShowsNothing(t *testing.T) {
	key, random := newKey(), rand.New(rand.NewPCG(1, 2))
	path, db := create(t, key)
	_, plain := create(t, nil)
	reader := connect(t, path, key)
	for step := range 60 {
		script := "BEGIN;"
		for range random.IntN(30) {
			script += fmt.Sprintf("SAVEPOINT s; REPLACE INTO quokkas VALUES (%d, '%s'); DELETE FROM quokkas WHERE id = %d; %s s;", random.IntN(60),
				strings.Repeat("quokka", random.IntN(3000)), random.IntN(60), []string{"RELEASE", "RELEASE", "ROLLBACK TO"}[random.IntN(3)])
		}
		script += []string{"COMMIT", "COMMIT", "ROLLBACK", "COMMIT; PRAGMA wal_checkpoint(TRUNCATE)"}[random.IntN(4)]
		must(db.Exec(script))
		must(plain.Exec(script))
		disk, want := files(path), must(digest(plain))
		for name, content := range disk {
			if strings.Contains(content, "quokka") || strings.Contains(content, "SQLite") {
				t.Fatalf("step %d: db%s shows text", step, name)
			}
		}
		for name, db := range map[string]*sql.DB{"a reader": reader, "recovery": connect(t, crashed(t, disk[""], disk[LogSuffix]), key)} {
			if got, err := digest(db); got != want {
				t.Fatalf("step %d: %s found %.40q, error %v", step, name, got, err)
			}
		}
	}
}

func TestATornCommitIsDroppedWhole(t *testing.T) {
	key := newKey()
	path, db := create(t, key)
	must(db.Exec("INSERT INTO quokkas VALUES (1, 'kept')"))
	before := len(files(path)[LogSuffix])
	must(db.Exec("INSERT INTO quokkas VALUES (2, hex(zeroblob(5000)))"))
	disk := files(path)
	for at := before; at < len(disk[LogSuffix]); at += frameSize / 5 {
		changed := []byte(disk[LogSuffix])
		changed[at] ^= 1
		for _, log := range []string{disk[LogSuffix][:at], string(changed)} {
			if got, err := digest(connect(t, crashed(t, disk[""], log), key)); got != "ok1kept" {
				t.Errorf("torn at %d: %.40q, error %v", at, got, err)
			}
		}
	}
}

func TestChangedAndMovedPagesAreDamage(t *testing.T) {
	key := newKey()
	path, db := create(t, key)
	must(db.Exec("INSERT INTO quokkas VALUES (1, hex(zeroblob(8000))); PRAGMA wal_checkpoint(TRUNCATE)"))
	sound := files(path)[""]
	last := len(sound) - pageSize
	cases := []string{
		sound[:last] + sound[last-pageSize:last],
		sound[:last] + strings.Repeat("\x00", pageSize),
		sound[:last+100], sound[:last], sound[:100],
	}
	for at := prefixSize; at < len(sound); at += 997 {
		changed := []byte(sound)
		changed[at] ^= 1
		cases = append(cases, string(changed))
	}
	for i, damaged := range cases {
		var text string
		if err := connect(t, crashed(t, damaged, ""), key).QueryRow("SELECT text FROM quokkas").Scan(&text); code(err) != sqlite3.ErrCorrupt {
			t.Errorf("case %d: error %v", i, err)
		}
	}
}

func TestAKeyThatDoesNotFitTouchesNothing(t *testing.T) {
	key := newKey()
	path, db := create(t, key)
	must(db.Exec("INSERT INTO quokkas VALUES (1, 'only in the log')"))
	plain, _ := create(t, nil)
	disk := files(path)
	path = crashed(t, disk[""], disk[LogSuffix])
	for _, c := range []struct {
		path string
		key  *seal.Key
		want error
	}{{path, nil, seal.ErrNoKey}, {path, newKey(), seal.ErrWrongKey}, {plain, key, seal.ErrNotSealed}} {
		before, db := files(c.path), connect(t, c.path, c.key)
		_, err := digest(db)
		if db.Close(); code(err) != sqlite3.ErrNotADB || !maps.Equal(files(c.path), before) {
			t.Errorf("%v: error %v, or the files changed", c.want, err)
		}
		if err := Check(c.path, c.key); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
	if err := errors.Join(Check(path, key), Check(plain, nil), Check(path+"-missing", key)); err != nil {
		t.Error(err)
	}
}

func TestNoPageReachesAJournalOrATemporaryFile(t *testing.T) {
	for _, script := range []string{
		"PRAGMA journal_mode = DELETE; UPDATE quokkas SET text = 1",
		"PRAGMA temp_store = FILE; PRAGMA temp.cache_size = 1; CREATE TEMP TABLE copy AS SELECT text, zeroblob(1e6) FROM quokkas",
	} {
		_, db := create(t, newKey())
		must(db.Exec("INSERT INTO quokkas VALUES (1, 'text')"))
		if _, err := db.Exec(script); code(err) != sqlite3.ErrIoErr && code(err) != sqlite3.ErrCantOpen {
			t.Errorf("%s: error %v", script, err)
		}
	}
}

func TestTheLogHidesItsChecksums(t *testing.T) {
	path, _ := create(t, newKey())
	log := []byte(files(path)[LogSuffix])
	if salt := log[16:24]; len(log) < frameSize || bytes.Count(log, salt) != 1 { // a plain frame repeats it beside its checksum
		t.Errorf("the salt is %d times in %d bytes", bytes.Count(log, salt), len(log))
	}
}
