package daemon

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"testing"
)

// Kubernetes starts an API server and its etcd. No node, scheduler or controller belongs to it, so no pod ever runs.
// The token "admin" may do anything, and "podium" is that of the service account podium in the namespace default. It
// returns the file of the server's certificate.
func Kubernetes(t testing.TB) (d *Daemon, certificate string) {
	t.Helper()
	etcd := create(t)
	etcd.command = []string{
		"etcd", "--data-dir=data", "--unsafe-no-fsync", "--listen-client-urls=http://" + etcd.Address,
		"--advertise-client-urls=http://" + etcd.Address, "--listen-peer-urls=http://" + FreeAddress(t),
	}
	etcd.Start()

	d = create(t)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	d.write("accounts.pem", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	d.write("tokens.csv", "admin,admin,1,system:masters\npodium,system:serviceaccount:default:podium,2\n")
	d.command = []string{
		"kube-apiserver", "--etcd-servers=http://" + etcd.Address, "--bind-address=127.0.0.1", "--secure-port=" + d.port(),
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--cert-dir=.", "--service-cluster-ip-range=10.96.0.0/16",
		"--service-account-issuer=test", "--service-account-key-file=accounts.pem", "--service-account-signing-key-file=accounts.pem",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--allow-privileged",
	}
	d.Start()
	return d, filepath.Join(d.folder, "apiserver.crt")
}

// Registry starts a registry of images that speaks plain HTTP.
func Registry(t testing.TB) *Daemon {
	t.Helper()
	d := create(t)
	d.write("config.yml", fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: %q}\n", d.folder, d.Address))
	d.command = []string{"docker-registry", "serve", "config.yml"}
	d.Start()
	return d
}
