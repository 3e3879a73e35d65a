package command

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"

	"podium/internal/http/server"
	"podium/internal/text/fault"
)

// networkFlags say how a server meets its clients.
type networkFlags struct {
	Listen         string   `help:"The address to listen on." default:"127.0.0.1:8080" placeholder:"ADDR"`
	TLSCert        string   `help:"Serve HTTPS with this PEM certificate." name:"tls-cert" type:"path" and:"tls" xor:"https" placeholder:"FILE"`
	TLSKey         string   `help:"The certificate's key." name:"tls-key" type:"path" and:"tls" placeholder:"FILE"`
	ACME           []string `help:"Serve HTTPS for these domains with Let's Encrypt, whose terms you thereby accept. Listen on port 443." name:"acme" xor:"https" placeholder:"DOMAIN"`
	ACMEDirectory  string   `help:"The directory of another certificate authority, or of Let's Encrypt's staging one." name:"acme-directory" default:"https://acme-v02.api.letsencrypt.org/directory" placeholder:"URL"`
	RedirectHTTP   string   `help:"With HTTPS, also listen here, such as on :80, and send browsers on to HTTPS." name:"redirect-http" placeholder:"ADDR"`
	TrustedProxies []string `help:"The addresses or ranges of the proxies whose X-Forwarded-For is believed." placeholder:"CIDR"`
	MaxSockets     int      `help:"Past this many sockets, pages poll instead; 0 for no cap." default:"20000" placeholder:"N"`
}

func (f networkFlags) tls(dataDir string) (*tls.Config, error) {
	switch {
	case f.TLSCert != "":
		return server.GivenCertificate(f.TLSCert, f.TLSKey)
	case len(f.ACME) > 0:
		return server.ACMECertificate(f.ACMEDirectory, f.ACME, filepath.Join(dataDir, "certificates")), nil
	}
	return nil, nil
}

// redirection listens for --redirect-http, and returns the work of answering there.
func (f networkFlags) redirection(site net.Listener) (func(context.Context) error, error) {
	if f.TLSCert == "" && len(f.ACME) == 0 {
		return nil, fault.Invalid("https_needed", "--redirect-http needs HTTPS. Give --acme, or --tls-cert and --tls-key.")
	}
	plain, err := net.Listen("tcp", f.RedirectHTTP)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --redirect-http", err)
	}
	return func(ctx context.Context) error {
		return server.RedirectToHTTPS(ctx, plain, site.Addr().(*net.TCPAddr).Port)
	}, nil
}

func (f networkFlags) proxies() (ranges []netip.Prefix, _ error) {
	for _, text := range f.TrustedProxies {
		parsed, err := netip.ParsePrefix(text)
		if one, oneErr := netip.ParseAddr(text); oneErr == nil {
			parsed, err = one.Prefix(one.BitLen())
		}
		if err != nil {
			return nil, fault.Invalid("invalid_proxy", "%q is not an address or a range. Write it like 10.0.0.5 or 10.0.0.0/24.", text)
		}
		ranges = append(ranges, parsed)
	}
	return ranges, nil
}

// url returns an address at which a browser on this machine reaches the listener.
func (f networkFlags) url(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	switch {
	case len(f.ACME) > 0:
		return "https://" + f.ACME[0]
	case f.TLSCert != "":
		return "https://" + address.String()
	}
	return "http://" + address.String()
}
