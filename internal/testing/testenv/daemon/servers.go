package daemon

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"
)

// Redis starts a Redis that stores nothing.
func Redis(t testing.TB) *Daemon {
	t.Helper()
	d := create(t)
	d.command = []string{"redis-server", "--bind", "127.0.0.1", "--port", d.port(), "--save", ""}
	d.Start()
	return d
}

// Database starts a server of the kind mysql or postgres. It returns how to write its URL for a host.
// What the server has committed survives its own death, though not the machine's.
func Database(t testing.TB, kind string) (d *Daemon, url func(host string) string) {
	t.Helper()
	d = create(t)
	data := filepath.Join(d.folder, "data")
	if kind == "mysql" {
		d.run("mariadb-install-db", "--no-defaults", "--datadir="+data, "--auth-root-authentication-method=normal", "--skip-test-db")
		d.command = []string{
			"mariadbd", "--no-defaults", "--datadir=" + data, "--socket=" + d.folder + "/socket", "--bind-address=127.0.0.1", "--port=" + d.port(),
			"--innodb-flush-log-at-trx-commit=2", "--debug-no-sync",
		}
		d.ready = []string{
			"mariadb",
			"--no-defaults",
			"--socket=" + d.folder + "/socket",
			"--user=root",
			"--execute=CREATE DATABASE IF NOT EXISTS podium",
		}
		url = func(host string) string { return "mysql://root@" + host + "/podium" }
	} else {
		d.run("initdb", "--pgdata="+data, "--username=podium", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
		d.command = []string{"postgres", "-D", data, "-k", d.folder, "-h", "127.0.0.1", "-p", d.port(), "-F"}
		d.ready = []string{"pg_isready", "--host=127.0.0.1", "--port=" + d.port(), "--username=podium"}
		url = func(host string) string { return "postgres://podium@" + host + "/postgres?sslmode=disable" }
	}
	d.Start()
	return d, url
}

// S3 starts SeaweedFS with a bucket, and returns the bucket's s3:// URL.
func S3(t testing.TB) (d *Daemon, url string) {
	t.Helper()
	d = create(t)
	d.write("keys.json",
		`{"identities": [{"name": "test", "credentials": [{"accessKey": "key", "secretKey": "secret"}], "actions": ["Admin"]}]}`)
	d.command = []string{
		"weed",
		"server",
		"-dir=.",
		"-ip=127.0.0.1",
		"-ip.bind=127.0.0.1",
		"-master.volumeSizeLimitMB=64",
		"-volume.max=100",
		"-master.telemetry=false",
		"-s3",
		"-s3.port.iceberg=0",
		"-s3.config=keys.json",
		"-s3.port=" + d.port(),
	}
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc",
		"s3.port.grpc"} {
		d.command = append(d.command, fmt.Sprintf("-%s=%s", flag, FreeAddress(t)[len("127.0.0.1:"):]))
	}
	d.ready = []string{"curl", "--fail", "--silent", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3", "--user", "key:secret",
		"--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD", "--request", "PUT", "http://" + d.Address + "/podium"}
	d.Start()
	return d, "s3://key:secret@podium/site?endpoint=http://" + d.Address
}

// PgBouncer starts the pooler, in one of its modes, before the database of a postgres:// URL. It returns the
// URL that leads through it.
func PgBouncer(t testing.TB, database, mode string) *url.URL {
	t.Helper()
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	d := create(t)
	password, _ := address.User.Password()
	d.write("users.txt", fmt.Sprintf("%q %q\n", address.User.Username(), password))
	d.write("pgbouncer.ini", fmt.Sprintf(`[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = trust
auth_file = users.txt
pool_mode = %s
default_pool_size = 50
`, address.Hostname(), address.Port(), d.port(), mode))
	d.command = []string{"pgbouncer", "pgbouncer.ini"}
	d.Start()
	address.Host = d.Address
	return address
}

// Nginx starts nginx with what configure returns, for its address, inside the http block.
func Nginx(t testing.TB, configure func(address string) string) *Daemon {
	t.Helper()
	d := create(t)
	config := "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;\n"
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += use + "_temp_path " + use + ";\n"
	}
	d.write("nginx.conf", config+configure(d.Address)+"}\n")
	d.command = []string{"nginx", "-p", d.folder, "-c", "nginx.conf", "-e", "stderr"}
	d.Start()
	return d
}

func (d *Daemon) write(name, content string) {
	d.t.Helper()
	if err := os.WriteFile(filepath.Join(d.folder, name), []byte(content), 0o644); err != nil {
		d.t.Fatal(err)
	}
}

// ACME starts Pebble, the certificate authority that Let's Encrypt makes for tests, with its directory at
// /dir. It speaks HTTPS with the certificate and key in a PEM file, and finds every domain at the address
// of subject. rootURL gives the certificate that it signs with.
func ACME(t testing.TB, pemFile, subject string) (d *Daemon, rootURL string) {
	t.Helper()
	names := create(t)
	names.command = []string{
		"pebble-challtestsrv",
		"-dns01=" + names.Address,
		"-management=" + FreeAddress(t),
		"-defaultIPv6=",
		"-http01=",
		"-https01=",
		"-tlsalpn01=",
	}
	names.Start()

	both, err := os.ReadFile(pemFile)
	if err != nil {
		t.Fatal(err)
	}
	d, management := create(t), FreeAddress(t)
	d.write("both.pem", string(both))
	d.write("pebble.json", fmt.Sprintf(
		`{"pebble": {"listenAddress": %q, "managementListenAddress": %q, "certificate": "both.pem", "privateKey": "both.pem", "httpPort": `+
			`%[3]s, "tlsPort": %[3]s}}`,
		d.Address,
		management,
		subject[len("127.0.0.1:"):],
	))
	// By default it sleeps for up to 15 s before it validates.
	d.command = []string{"env", "PEBBLE_VA_NOSLEEP=1", find(t, "pebble"), "-config=pebble.json", "-dnsserver=" + names.Address}
	d.ready = []string{"curl", "--fail", "--silent", "--noproxy", "*", "--insecure", "https://" + management + "/roots/0"}
	d.Start()
	return d, "https://" + management + "/roots/0"
}
