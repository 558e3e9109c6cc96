// Package homecert gives a server HTTPS on a home network, where no public
// authority can vouch for it. It keeps an authority of its own, which a device
// installs once, and signs a certificate for whatever address the server has today.
//
// The authority may vouch only for private addresses, localhost and names in
// .local, so a device that trusts it is not open to forgeries of other sites.
package homecert

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/private"
)

const (
	authorityLife = 20 * 365 * 24 * time.Hour
	// Apple's devices refuse a certificate that lasts much over two years. One is made anew halfway through its life.
	certificateLife = 90 * 24 * time.Hour
	// skew allows for a device whose clock is behind.
	skew = 48 * time.Hour
)

// The networks that no public site is on. 100.64/10 is where private overlay networks live.
var networks = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16", "127.0.0.0/8", "::1/128", "fc00::/7"}

// An Authority signs a server's certificates.
type Authority struct {
	own tls.Certificate

	mu     sync.Mutex
	issued map[string]*tls.Certificate // by the server's address
}

// Open returns the authority in a folder, and makes it if it is not there.
func Open(folder string) (*Authority, error) {
	path := filepath.Join(folder, "authority.pem")
	both, err := private.Ensure(path, newAuthority)
	if err != nil {
		return nil, err
	}
	own, err := tls.X509KeyPair(both, both)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Authority{own: own, issued: map[string]*tls.Certificate{}}, nil
}

func newAuthority() ([]byte, error) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Cortext at home", SerialNumber: rand.Text()[:8]},
		IsCA:    true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
		PermittedDNSDomainsCritical: true, PermittedDNSDomains: []string{"local", "localhost"},
	}
	for _, network := range networks {
		_, permitted, _ := net.ParseCIDR(network)
		template.PermittedIPRanges = append(template.PermittedIPRanges, permitted)
	}
	made, err := sign(template, authorityLife, nil)
	if err != nil {
		return nil, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(made.PrivateKey)
	return slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: made.Leaf.Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	), err
}

// sign makes a certificate with a new key. With no signer it signs itself.
func sign(template *x509.Certificate, life time.Duration, signer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-skew), time.Now().Add(life)
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// Certificate returns what a device installs, in DER. It holds no secret.
func (a *Authority) Certificate() []byte { return a.own.Leaf.Raw }

// Config returns the TLS configuration of a server.
func (a *Authority) Config() *tls.Config {
	return &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		host, _, _ := net.SplitHostPort(hello.Conn.LocalAddr().String())
		return a.certificateFor(host)
	}}
}

func (a *Authority) certificateFor(address string) (*tls.Certificate, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := a.issued[address]; c != nil && time.Until(c.Leaf.NotAfter) > certificateLife/2 {
		return c, nil
	}
	template := &x509.Certificate{Subject: pkix.Name{Organization: []string{"Cortext"}}, KeyUsage: x509.KeyUsageDigitalSignature, DNSNames: Names()}
	// One address outside the constraints would spoil the certificate for the names too.
	if ip := net.ParseIP(address); slices.ContainsFunc(a.own.Leaf.PermittedIPRanges, func(n *net.IPNet) bool { return n.Contains(ip) }) {
		template.IPAddresses = []net.IP{ip}
	}
	c, err := sign(template, certificateLife, &a.own)
	if err == nil {
		a.issued[address] = c
	}
	return c, err
}

// Names returns what this machine is called: localhost, and its name in multicast DNS if that is a plain one.
func Names() []string {
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(strings.ToLower(host), ".")
	if host == "" || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return []string{"localhost"}
	}
	return []string{"localhost", host + ".local"}
}

// Address returns this machine's likeliest address on a home network, or "" if it has none.
func Address() string {
	all, _ := net.InterfaceAddrs()
	// Home routers mostly hand out the first of these, and containers take the last.
	for _, prefix := range []string{"192.168.", "10.", "172."} {
		for _, address := range all {
			if n, ok := address.(*net.IPNet); ok && n.IP.IsPrivate() && strings.HasPrefix(n.IP.String(), prefix) {
				return n.IP.String()
			}
		}
	}
	return ""
}
