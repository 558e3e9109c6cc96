package cortext

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestAMistypedURLMakesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, address := range []string{
		"postgres:/app:s3cret@db/memory", "postgres//app:s3cret@db/memory", " postgres://app:s3cret@db/memory",
		"jdbc:postgresql://db/memory?password=s3cret", "host=db dbname=memory", "host=db password=s3cret",
	} {
		_, err := Open(t.Context(), address, Options{})
		if !errors.Is(err, ErrInvalid) || strings.Contains(err.Error(), "s3cret") || SpoolOf(address).Add(Note{Text: "A note."}) == nil {
			t.Errorf("%s: error %v, or it has a spool", address, err)
		}
	}
	if made, err := os.ReadDir("."); err != nil || len(made) > 0 {
		t.Errorf("it made %v, error %v", made, err)
	}
}
