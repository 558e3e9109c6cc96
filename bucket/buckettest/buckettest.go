// Package buckettest starts a real S3 server for a test: SeaweedFS, whose program weed must be on PATH.
package buckettest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/bucket"
)

const identities = `{"identities": [{"name": "test", "credentials": [{"accessKey": "test", "secretKey": "test-secret"}], "actions": ["Admin", "Read", "Write", "List"]}]}`

// Credentials gives the test, and the programs that it starts, the server's
// credentials, and hides any others of the user or the machine.
func Credentials(t testing.TB) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test-secret")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
}

// S3 starts a server on loopback that ends with the test, calls [Credentials],
// and returns a function that gives the URL of a path in the server's bucket.
func S3(t testing.TB) func(path string) string {
	t.Helper()
	Credentials(t)
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.raftHashicorp", "-master.electionTimeout=1s",
		"-master.volumeSizeLimitMB=1024", "-volume.max=100", "-volume.minFreeSpace=0", "-filer", "-filer.localSocket=filer.sock",
		"-s3", "-s3.ip.bind=127.0.0.1", "-s3.config=s3.json", "-s3.iam=false", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock",
	}
	ports := freePorts(t, 8)
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%d", part, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", part, ports[2*i+1]))
	}
	var log strings.Builder
	weed := exec.Command("weed", append([]string{"-logtostderr"}, args...)...)
	weed.Dir, weed.Stderr = dir, &log
	if err := weed.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() {
		_ = weed.Process.Kill()
		_ = weed.Wait()
	}
	t.Cleanup(stop)

	url := func(path string) string {
		return fmt.Sprintf("s3://test/%s?endpoint=http://127.0.0.1:%d", path, ports[0])
	}
	b, err := bucket.Open(t.Context(), url(""))
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	for start := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		// The first write makes the bucket.
		if err := b.Put(t.Context(), "ready", strings.NewReader("ready")); err == nil {
			return url
		} else if time.Since(start) > 2*time.Minute {
			stop()
			t.Fatalf("SeaweedFS did not start: %v\n%s", err, &log)
		}
	}
}

func freePorts(t testing.TB, n int) (ports []int) {
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		ports = append(ports, l.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
