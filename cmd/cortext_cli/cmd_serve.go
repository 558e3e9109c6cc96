package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/homecert"
	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/page"
	"github.com/cortext/cortext/internal/server"
)

const defaultPort = "7457"

type serveOptions struct {
	server.Options
	listen, certificate, privateKey string
	open, tls, home                 bool
	backups                         scheduleOptions
	syncs                           syncSchedule
	token                           keys.ID
}

func newServeCommand(a *app) *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the store over HTTP, with a page to see and mend it",
		Long: `Offer the whole API, MCP and a page, on this machine alone unless --listen or
--home says otherwise. All data need the token, which is in a file beside the
store, or a key from "cortext_cli keys add". It prints its address.`,
		Example: `  cortext_cli serve --open
  cortext_cli serve --home
  cortext_cli serve --listen 0.0.0.0:8443 --tls-cert cert.pem --tls-key key.pem --allow-host memory.example.org`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runServe(cmd.Context(), a, o) },
	}
	f := cmd.Flags()
	f.BoolVar(&o.open, "open", false, "open the page in your browser, signed in")
	f.Var(addressFlag(&o.listen), "listen", "listen on `HOST:PORT`; port 0 is any free one (default 127.0.0.1:"+defaultPort+")")
	f.BoolVar(&o.ReadOnly, "read-only", false, "write nothing to the store")
	f.BoolVar(&o.home, "home", false, "speak HTTPS to the home network: --tls, on all of this machine's IPv4 addresses")
	f.BoolVar(&o.tls, "tls", false, "speak HTTPS, with a certificate of its own making")
	f.Var(textFlag(&o.certificate), "tls-cert", "speak HTTPS, with the certificate in this PEM `FILE`")
	f.Var(textFlag(&o.privateKey), "tls-key", "the PEM `FILE` of that certificate's private key")
	f.Var(hostFlag(&o.Hosts), "allow-host", "also answer to the host `NAME`; repeat it for more")
	f.Var(originFlag(&o.Origins), "allow-origin", "let a browser app at `ORIGIN` call it with a key; repeat it for more")
	addKeysFolderFlag(f, a)
	o.backups.addFlags(f)
	o.syncs.addFlags(f)
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsMutuallyExclusive("tls", "tls-cert")
	return cmd
}

func addressFlag(p *string) setter {
	return func(value string) error {
		host, port, err := net.SplitHostPort(value)
		if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || host == "" {
			return errors.New("want HOST:PORT, such as 127.0.0.1:" + defaultPort + "; the host 0.0.0.0 is every address")
		}
		return textFlag(p)(value)
	}
}

func hostFlag(p *[]string) setter {
	return func(value string) error {
		if strings.ContainsAny(value, ":/* ") {
			return errors.New("want one name with no port, such as memory.example.org")
		}
		return tagFlag(p)(value)
	}
}

func originFlag(p *[]string) setter {
	return func(value string) error {
		origin, err := server.ParseOrigin(value)
		if err != nil {
			return err
		}
		return tagFlag(p)(origin)
	}
}

func runServe(ctx context.Context, a *app, o serveOptions) error {
	o.Scope, o.Log = a.scope, log.New(&escaper{w: os.Stderr}, "", log.LstdFlags)
	o.Page = page.Handler()
	open := a.create
	if a.quiet, a.readOnly = true, o.ReadOnly; o.ReadOnly {
		open = a.open
	}
	if err := open(ctx); err != nil {
		return err
	}
	if a.keysFolder == "" && a.needsOwnKeys() {
		folder, err := os.MkdirTemp("", "cortext-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		a.keysFolder = folder
	}
	var err error
	if o.Keys, err = a.keys(ctx); err != nil {
		return err
	}
	if o.token, err = o.Keys.MakeToken(ctx); err != nil {
		return err
	}
	secure, err := o.encryption()
	if err != nil {
		return err
	}
	listener, err := o.bind()
	if err != nil {
		return hinted{err, "--listen names another address"}
	}
	defer listener.Close()
	stopBackups, err := o.backups.start(ctx, a, &o.Options)
	if err != nil {
		return err
	}
	defer stopBackups()
	stopSyncs, err := o.syncs.start(ctx, a, o.Log)
	if err != nil {
		return err
	}
	defer stopSyncs()
	s := server.New(a.engine, o.Options)
	defer s.Close()

	base := a.announce(listener.Addr().(*net.TCPAddr), secure != nil, o)
	if err := a.flush(); err != nil {
		return err
	}
	if o.open {
		code, err := o.Keys.Code(ctx, o.token)
		if err != nil {
			return err
		}
		a.browse(server.Link(base, code))
	}
	return s.Serve(ctx, listener, secure)
}

// needsOwnKeys reports whether a server has no credentials yet and may leave nothing
// behind, so that it keeps its own for as long as it runs.
func (a *app) needsOwnKeys() bool {
	_, err := os.Stat(keys.Beside(a.path).TokenFile())
	return a.path == cortext.InMemory || a.readOnly && !addr.IsURL(a.path) && errors.Is(err, fs.ErrNotExist)
}

// encryption returns the TLS configuration, or nil for plain HTTP.
func (o *serveOptions) encryption() (*tls.Config, error) {
	if o.certificate != "" {
		pair, err := tls.LoadX509KeyPair(o.certificate, o.privateKey)
		if err != nil {
			return nil, fmt.Errorf("load the certificate: %w", err)
		}
		return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
	}
	if !o.tls && !o.home {
		return nil, nil
	}
	authority, err := homecert.Open(string(o.Keys.Folder))
	if err != nil {
		return nil, err
	}
	o.Authority, o.Hosts = authority.Certificate(), append(o.Hosts, homecert.Names()...)
	return authority.Config(), nil
}

func (o *serveOptions) bind() (net.Listener, error) {
	if o.home {
		o.listen, o.PlainLocally = cmp.Or(o.listen, "0.0.0.0:"+defaultPort), true
	}
	address, network := cmp.Or(o.listen, "127.0.0.1:"+defaultPort), "tcp"
	host, _, _ := net.SplitHostPort(address)
	if o.Hosts = append(o.Hosts, host); host == "0.0.0.0" {
		network = "tcp4" // or it would take IPv6 too, whose addresses no home router hides
	}
	return net.Listen(network, address)
}

// announce says where the server is, and returns its address for this machine.
func (a *app) announce(at *net.TCPAddr, secure bool, o serveOptions) string {
	local := *at
	if at.IP.IsUnspecified() {
		local.IP = net.IPv4(127, 0, 0, 1)
	}
	base := "http://" + local.String()
	switch {
	case secure && o.PlainLocally && local.IP.IsLoopback():
	case secure:
		base = "https://" + local.String()
	case !at.IP.IsLoopback():
		a.warn("without HTTPS, others on the network can read the keys and the memories; see --tls")
	}
	file := "" // unless this machine has the token
	if o.Keys.Holds(o.token) {
		file = o.Keys.TokenFile()
	}
	if a.json {
		_ = a.printJSON(map[string]string{"url": base, "token_file": file}) // flush reports it
		return base
	}
	a.printf("%s", base)
	a.say("serving %s; the token is in %s", a.path, cmp.Or(file, "a file on the machine that made it"))
	return base
}

// browse opens a link, or else shows it, but only to a person: a log must not hold it.
func (a *app) browse(link string) {
	opener := []string{"xdg-open"}
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		opener = []string{browser}
	case runtime.GOOS == "darwin":
		opener = []string{"open"}
	case runtime.GOOS == "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	cmd := exec.Command(opener[0], append(opener[1:], link)...)
	if err := cmd.Start(); err != nil {
		a.warn("cannot start a browser: " + err.Error())
	} else {
		go cmd.Wait() //nolint:errcheck // it may be the browser itself, which runs on
	}
	if isTerminal(os.Stderr) {
		a.say("if no browser opens, this link works once, for five minutes: %s", link)
	}
}
