package kubernetes

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"podium/internal/ctf/engine"
)

// accountFolder is where a pod finds its service account.
const accountFolder = "/var/run/secrets/kubernetes.io/serviceaccount"

type cluster struct {
	Server        string
	Authority     string `yaml:"certificate-authority"`
	AuthorityData string `yaml:"certificate-authority-data"`
	ServerName    string `yaml:"tls-server-name"`
}

type user struct {
	Token           string
	TokenFile       string `yaml:"tokenFile"`
	Certificate     string `yaml:"client-certificate"`
	CertificateData string `yaml:"client-certificate-data"`
	Key             string `yaml:"client-key"`
	KeyData         string `yaml:"client-key-data"`
}

// entry is a cluster, a user or a context of a kubeconfig.
type entry struct {
	Name    string
	Cluster cluster
	User    user
	Context struct{ Cluster, User, Namespace string }
}

// connect returns the API that a kubeconfig's current context names, with its namespace. Without a file it is that
// of the cluster in which this process runs.
func connect(path string) (api engine.API, namespace string, err error) {
	if path == "" {
		host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
		if host == "" {
			return api, "", errors.New("this is not a pod, so name a kubeconfig")
		}
		api, err = dial(accountFolder, cluster{Server: "https://" + net.JoinHostPort(host, port), Authority: "ca.crt"}, user{TokenFile: "token"})
		return api, "", err
	}
	var file struct {
		Current                   string `yaml:"current-context"`
		Clusters, Users, Contexts []entry
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(text, &file)
	}
	if err != nil {
		return api, "", err
	}
	named := func(entries []entry, name string) (found entry) {
		if i := slices.IndexFunc(entries, func(one entry) bool { return one.Name == name }); i >= 0 {
			found = entries[i]
		}
		return found
	}
	current := named(file.Contexts, file.Current).Context
	api, err = dial(filepath.Dir(path), named(file.Clusters, current.Cluster).Cluster, named(file.Users, current.User).User)
	return api, current.Namespace, err
}

func dial(folder string, to cluster, as user) (engine.API, error) {
	if to.Server == "" || as == (user{}) {
		return engine.API{}, errors.New("its current context needs a server, and a user with a token or a certificate; no plug-in is run")
	}
	var failure error
	place := func(name string) string {
		if name == "" || filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(folder, name)
	}
	read := func(data, name string) []byte {
		content, err := base64.StdEncoding.DecodeString(data)
		if data == "" && name != "" {
			content, err = os.ReadFile(place(name))
		}
		failure = cmp.Or(failure, err)
		return content
	}
	secure := &tls.Config{ServerName: to.ServerName}
	if authority := read(to.AuthorityData, to.Authority); len(authority) > 0 {
		secure.RootCAs = x509.NewCertPool()
		secure.RootCAs.AppendCertsFromPEM(authority)
	}
	if certificate := read(as.CertificateData, as.Certificate); len(certificate) > 0 {
		own, err := tls.X509KeyPair(certificate, read(as.KeyData, as.Key))
		secure.Certificates, failure = []tls.Certificate{own}, cmp.Or(failure, err)
	}
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext, TLSClientConfig: secure, MaxIdleConnsPerHost: 16,
		IdleConnTimeout: time.Minute,
	}
	return engine.API{Base: strings.TrimSuffix(to.Server, "/"), Transport: bearer{transport, as.Token, place(as.TokenFile)}}, failure
}

// bearer reads its file for each call, since the cluster replaces the token in it.
type bearer struct {
	http.RoundTripper
	token, file string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.file != "" {
		token, err := os.ReadFile(b.file)
		if err != nil {
			return nil, fmt.Errorf("reading the token: %w", err)
		}
		b.token = strings.TrimSpace(string(token))
	}
	if b.token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	return b.RoundTripper.RoundTrip(request)
}
