// Package settings fills in what flags leave open: from the environment, and
// then from one TOML file. It knows no setting itself. The caller lists them,
// each with the function that takes its value, and calls [Load].
package settings

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxBytes is the limit of a settings file.
const maxBytes = 1 << 20

// A Kind says how a value is written.
type Kind int

// The kinds.
const (
	Text   Kind = iota
	Number      // which in the file has no quotes
	Path        // in the file, it may start with ~/ and is relative to the file's folder
	Model       // a Path, unless it is a bare name with no dot
	List        // of texts; a variable separates them as PATH does
)

// An Origin says where a value came from.
type Origin int

// The origins, from the weakest to the strongest.
const (
	Default Origin = iota
	File
	Environment
	Flag
)

// A Setting is one value that the user may choose.
type Setting struct {
	// Key names it in the file. A dot separates a table's name from a key within it.
	Key  string
	Kind Kind
	// Variable names it in the environment. Empty means CORTEXT_ and the key in capitals.
	Variable string
	// Set checks a value and takes it, or each value of a List in turn.
	Set func(string) error
	// Origin is Flag if a flag gave the value. Otherwise Load fills it in.
	Origin Origin
}

// DefaultPath returns cortext/settings.toml in the user's configuration folder, or "" if there is none.
func DefaultPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "cortext", "settings.toml")
}

// Load gives each setting its strongest value; a List takes those of all
// origins. An empty path means [DefaultPath], which need not exist. An empty
// variable counts as unset. A mistake keeps no other setting from being loaded.
func Load(path string, all []*Setting) error {
	var errs []error
	for _, s := range all {
		errs = append(errs, s.fromEnvironment())
	}
	if path == "" {
		path = DefaultPath()
		if _, err := os.Lstat(path); err != nil { // also for a service with no home folder, or another's
			return errors.Join(errs...)
		}
	}
	values, err := read(path)
	errs = append(errs, err)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := assign(all, key, values[key], filepath.Dir(path)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %.60s: %w", path, key, err))
		}
	}
	return errors.Join(errs...)
}

// open reports whether a setting still takes a value from an origin, and notes that it does.
func (s *Setting) open(origin Origin) bool {
	takes := s.Origin < origin || s.Kind == List
	s.Origin = max(s.Origin, origin)
	return takes
}

func (s *Setting) fromEnvironment() error {
	name := s.Variable
	if name == "" {
		name = "CORTEXT_" + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(s.Key))
	}
	values := []string{os.Getenv(name)}
	if values[0] == "" || !s.open(Environment) {
		return nil
	}
	if s.Kind == List {
		values = filepath.SplitList(values[0])
	}
	if err := s.setAll(values); err != nil {
		return fmt.Errorf("$%s: %w", name, err)
	}
	return nil
}

func (s *Setting) setAll(values []string) error {
	for _, value := range values {
		if err := s.Set(value); err != nil {
			return err
		}
	}
	return nil
}

// read returns a file's values by their dotted keys.
func read(path string) (map[string]any, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the settings: %w", err)
	}
	defer f.Close()
	// Windows editors begin a file with a byte order mark, and some write UTF-16.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the settings: %w", err)
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s is longer than %d bytes", path, maxBytes)
	}
	var tree map[string]any
	if err := toml.Unmarshal(data, &tree); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			return nil, fmt.Errorf("%s: line %d: %w", path, line, err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	values := map[string]any{}
	flatten(values, "", tree)
	return values, nil
}

func flatten(values map[string]any, prefix string, table map[string]any) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			flatten(values, prefix+key+".", inner)
		} else {
			values[prefix+key] = value
		}
	}
}

func assign(all []*Setting, key string, value any, dir string) error {
	var keys []string
	for _, s := range all {
		if keys = append(keys, s.Key); s.Key != key {
			continue
		}
		values, err := s.Kind.texts(value, dir)
		if err != nil || !s.open(File) {
			return err
		}
		return s.setAll(values)
	}
	return fmt.Errorf("there is no such setting; the keys are %s", strings.Join(keys, ", "))
}

// texts returns a value of the file as a flag would be given it.
func (k Kind) texts(value any, dir string) (texts []string, err error) {
	switch v := value.(type) {
	case int64, float64:
		if k == Number {
			return []string{fmt.Sprint(v)}, nil
		}
	case string:
		if k == Path || k == Model && strings.ContainsAny(v, `./\`) {
			v, err = resolve(v, dir)
		}
		if k != Number && k != List {
			return []string{v}, err
		}
	case []any:
		for _, item := range v {
			if text, ok := item.(string); ok {
				texts = append(texts, text)
			}
		}
		if k == List && len(texts) == len(v) {
			return texts, nil
		}
	}
	switch k {
	case Number:
		return nil, errors.New("want a number, without quotes")
	case List:
		return nil, errors.New(`want a list of texts, such as ["a", "b"]`)
	default:
		return nil, errors.New("want a text in quotes")
	}
}

func resolve(path, dir string) (_ string, err error) {
	switch rest, atHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); {
	case strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }): // as "C:\temp" has
		return "", errors.New("the path has a control character; write backslashes within 'single quotes'")
	case strings.TrimSpace(path) == "" || filepath.IsAbs(path) || strings.Contains(path, "://"):
		return path, nil
	case atHome:
		dir, err = os.UserHomeDir()
		return filepath.Join(dir, rest), err
	}
	return filepath.Abs(filepath.Join(dir, path))
}
