//go:build heavy && unix

package cortext

import (
	"context"
	"flag"
	"log"
	"testing"

	"github.com/cortext/cortext/internal/pgtest"
	_ "github.com/cortext/cortext/store/postgres"
)

var onPostgres = flag.Bool("postgres", false, "run the tests that need no file on a private PostgreSQL server")

func TestMain(m *testing.M) {
	if flag.Parse(); *onPostgres {
		server, err := pgtest.Start(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		defer func() { _ = server.Stop() }()
		newAddress = func(*testing.T) string { return server.NewStore() }
	}
	m.Run()
}
