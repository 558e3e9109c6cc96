package main

import (
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/homecert"
	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/server"
)

func newKeysCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys",
		Short: "Add, list and revoke the keys of serve",
		Long:  "A key lets its holder use one scope, and those below it, through serve. A change holds at once, on a running server too.",
		Example: `  cortext_cli keys add shop --scope customers
  cortext_cli keys revoke shop`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runKeysList(cmd.Context(), a) },
	}
	addKeysFolderFlag(cmd.PersistentFlags(), a)
	cmd.AddCommand(newKeysAddCommand(a), &cobra.Command{
		Use:     "list",
		Short:   "List the keys, without their secrets",
		Example: `  cortext_cli keys list`,
		Args:    cobra.NoArgs,
		RunE:    cmd.RunE,
	}, &cobra.Command{
		Use:               "revoke NAME",
		Short:             "Make a key stop working, or as \"owner\" the token",
		Example:           `  cortext_cli keys revoke shop`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, names []string) error { return runKeysRevoke(cmd.Context(), a, names[0]) },
	})
	return cmd
}

func addKeysFolderFlag(f *pflag.FlagSet, a *app) {
	f.Var(textFlag(&a.keysFolder), "keys-folder", "the `FOLDER` of the token, and of a file's keys (default the store's path and -server)")
}

// keys returns the credentials of the store. Those of a URL are in its database, where the store must exist.
func (a *app) keys(ctx context.Context) (*keys.Ring, error) {
	folder := keys.Folder(a.keysFolder)
	if folder == "" {
		path, err := a.address()
		if err == nil {
			path, err = addr.Local(path)
		}
		if err != nil {
			return nil, hinted{err, "--keys-folder names a folder for the token"}
		} else if path == cortext.InMemory {
			return nil, errors.New("a store in memory has no folder for keys: give --keys-folder")
		}
		folder = keys.Beside(path)
	}
	if !addr.IsURL(a.db) {
		return keys.Local(folder), nil
	}
	url, err := a.existing(ctx)
	if err == nil {
		a.credentials, err = cortext.OpenCredentials(ctx, url)
	}
	return keys.Shared(folder, a.credentials), err
}

func newKeysAddCommand(a *app) *cobra.Command {
	var key keys.Key
	var bases []string
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Make a key that is confined to --scope, and print its secret",
		Example: `  cortext_cli keys add shop --scope customers
  cortext_cli keys add monitoring --scope / --read-only
  cortext_cli keys add tablet --companion --asker Margaret`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			key.Name, key.Scope, key.Created = names[0], cortext.ScopeOf(a.scope.String()), time.Now().Truncate(time.Second)
			return runKeysAdd(cmd.Context(), a, key, bases)
		},
	}
	f := cmd.Flags()
	f.BoolVar(&key.ReadOnly, "read-only", false, "let it change nothing")
	f.BoolVar(&key.Companion, "companion", false, "make a lasting, read-only link to the companion view, for a tablet")
	f.Var(textFlag(&key.Asker), "asker", "the `NAME` of the person whom \"I\" means in the companion view")
	f.Var(originFlag(&bases), "url", "the server's `URL` in a companion's link (default that of serve --home)")
	return cmd
}

// An addedKey is the output of keys add.
type addedKey struct {
	keys.Key
	Secret string `json:"secret"`
	// Setup is the page that makes a device trust serve --home, and Link signs it in.
	Setup string `json:"setup,omitempty"`
	Link  string `json:"link,omitempty"`
}

func runKeysAdd(ctx context.Context, a *app, key keys.Key, bases []string) error {
	added := addedKey{Key: key}
	added.ReadOnly = key.ReadOnly || key.Companion
	switch home := homecert.Address(); {
	case !key.Companion && (bases != nil || key.Asker != ""):
		return errors.New("--url and --asker go with --companion")
	case len(bases) > 1 || bases != nil && !strings.HasPrefix(bases[0], "https://"):
		return errors.New("--url takes one address that begins with https://, since a browser allows the microphone on no other")
	case key.Companion && bases == nil && home == "":
		return hinted{errors.New("this machine is not on a home network"), "connect it, or give the server's address with --url"}
	case key.Companion && bases == nil:
		bases = []string{"https://" + net.JoinHostPort(home, defaultPort)}
	}
	if err := a.create(ctx); err != nil {
		return err
	}
	ring, err := a.keys(ctx)
	if err != nil {
		return err
	}
	if _, err := ring.MakeToken(ctx); err != nil { // so that serve --read-only need not
		return err
	}
	if added.Secret, err = ring.Add(ctx, added.Key); err != nil {
		return err
	}
	if key.Companion {
		added.Setup, added.Link = strings.Replace(bases[0], "https", "http", 1)+"/setup", server.Link(bases[0], added.Secret)
		if err := a.engine.Prepare(ctx, cortext.Audio); err != nil { // a question downloads nothing
			a.warn(`spoken questions need the speech model, so run "cortext_cli models fetch speech": ` + err.Error())
		}
	}
	switch {
	case a.json:
		return a.printJSON(added)
	case key.Companion:
		a.printCompanion(added)
	default:
		a.printf("%s", added.Secret)
		a.say("key %s; the secret is not kept, so copy it now", describeKey(added.Key))
	}
	return nil
}

func (a *app) printCompanion(k addedKey) {
	a.printf("1. On this computer, leave this running: cortext_cli serve --home\n")
	a.printf("2. On the tablet, open this link and follow its steps, once:")
	a.printLink(k.Setup)
	a.printf("3. On the tablet, open this link. Whoever has it can read the scope %s, so keep it private:", k.Scope)
	a.printLink(k.Link)
}

// printLink also draws a link for a tablet's camera, if a person is there.
func (a *app) printLink(link string) {
	a.printf("   %s\n", link)
	if code, err := qrcode.New(link, qrcode.Low); err == nil && isTerminal(os.Stdout) {
		a.printf("%s", code.ToSmallString(false))
	}
}

func describeKey(k keys.Key) string {
	rights := "reads and writes"
	if k.Companion {
		rights = "is a companion, and reads"
	} else if k.ReadOnly {
		rights = "reads"
	}
	return k.Name + " " + rights + " scope " + k.Scope.String()
}

func runKeysList(ctx context.Context, a *app) error {
	ring, err := a.keys(ctx)
	if err != nil {
		return err
	}
	all, err := ring.List(ctx)
	if a.json {
		return errors.Join(printEach(a, all), err)
	}
	for _, k := range all {
		a.printf("[%s] %s", k.Created.Local().Format(minuteLayout), describeKey(k))
	}
	if len(all) == 0 && err == nil {
		place := string(ring.Folder)
		if addr.IsURL(a.db) {
			place = addr.Redacted(a.db)
		}
		a.say("there are no keys in %s", place)
	}
	return err
}

func runKeysRevoke(ctx context.Context, a *app, name string) error {
	ring, err := a.keys(ctx)
	if err != nil {
		return err
	}
	if err := ring.Revoke(ctx, name); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]string{"revoked": name})
	}
	a.printf("revoked %s", name)
	return nil
}
