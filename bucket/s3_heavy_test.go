//go:build heavy

package bucket_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/cortext/cortext/bucket/buckettest"
)

func TestS3(t *testing.T) {
	url := buckettest.S3(t)
	behaves(t, open(t, url("some/prefix")))

	// Neither mistake may pass for an object that is not there.
	refused := func(place, want string) {
		t.Helper()
		if _, err := open(t, place).Get(t.Context(), "ready"); err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
	refused(strings.Replace(url(""), "//test", "//other", 1), "NoSuchBucket")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	refused(url(""), "SignatureDoesNotMatch")
}
