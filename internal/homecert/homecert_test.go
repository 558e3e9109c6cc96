package homecert

import (
	"crypto/x509"
	"net"
	"testing"
	"time"
)

func TestTheAuthorityVouchesOnlyForHome(t *testing.T) {
	folder := t.TempDir()
	first, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AddCert(first.own.Leaf)
	a, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"192.168.1.20": true, "laptop.local": true, "203.0.113.5": false, "bank.example": false} {
		template := &x509.Certificate{DNSNames: []string{name}}
		if ip := net.ParseIP(name); ip != nil {
			template = &x509.Certificate{IPAddresses: []net.IP{ip}}
		}
		c, err := sign(template, time.Hour, &a.own)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := c.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name}); (err == nil) != want {
			t.Errorf("%s: error %v, want trust: %v", name, err, want)
		}
	}
	for address, name := range map[string]string{"192.168.1.20": "192.168.1.20", "10.0.0.7": "10.0.0.7", "203.0.113.5": "localhost"} {
		c, err := a.certificateFor(address)
		if err == nil {
			_, err = c.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name})
		}
		if err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}
