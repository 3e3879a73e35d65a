package instance_test

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/nftables"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/docker"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
	"podium/internal/testing/testenv/daemon"
	"podium/internal/testing/testenv/podman"
)

const (
	base = "FROM scratch\nCOPY busybox /bin/busybox\n"
	// serveFlag gives the variable FLAG to the web.
	serveFlag = `CMD ["/bin/busybox", "sh", "-c", "mkdir -p /www; echo $FLAG >/www/index.html; ` +
		`exec /bin/busybox httpd -f -v -p 80 -h /www"]` + "\n"
)

var challenges = map[string]string{
	"web/challenge.yml": "name: web\ncategory: web\nvalue: 100\nflags: ['web{[TEAM_HASH]}']\ndescription: 'Visit [it](http://{{ IP }}:80).'\n",
	"web/Dockerfile":    base + "EXPOSE 80\n" + serveFlag,
	"tcp/challenge.yml": "name: tcp\ncategory: pwn\nvalue: 100\nflags: ['tcp{[TEAM_HASH]}']\ndescription: '`nc {{ IP }} 1337`'\n" +
		"service: {flag_file: /secret/flag.txt, memory: 64M, cpus: 0.5, processes: 40}\n",
	"tcp/Dockerfile": base + "USER 1000\n" +
		`CMD ["/bin/busybox", "nc", "-ll", "-p", "1337", "-e", "/bin/busybox", "cat", "/secret/flag.txt"]`,
	// The front has no flag of its own, and answers only once it has fetched that of the container behind it.
	"pair/challenge.yml": "name: pair\ncategory: web\nvalue: 100\nflags: ['pair{all}']\ndescription: '{{link}}'\nservice: {internet: true}\n",
	"pair/Dockerfile":    base + serveFlag,
	"pair/compose.yaml": `
services:
  back: {build: ., environment: [FLAG]}
  front:
    build: .
    ports: ["8000:80"]
    command: /bin/busybox sh -c 'mkdir -p /www; until wget -O /www/index.html http://back/; do sleep 1; done; exec httpd -f -p 80 -h /www'
`,
}

// hosted is a site in a process of its own, with Podman for its engine.
type hosted struct {
	*sitetest.Site
	engine     *podman.Engine
	server     *sitetest.Process
	args       []string
	folder     string
	ada, bob   *sitetest.Client
	adasFriend *sitetest.Client
}

func (h *hosted) podman(args ...string) string {
	h.T.Helper()
	output, err := h.engine.Try(args...)
	h.Must(err)
	return output
}

// running returns the names of the site's containers, and how many networks it has.
func (h *hosted) running() (containers []string, networks int) {
	containers = strings.Fields(h.podman("ps", "--all", "--filter", "label=podium.site", "--format", "{{.Names}}"))
	return containers, len(strings.Fields(h.podman("network", "ls", "--quiet", "--filter", "label=podium.site")))
}

func (h *hosted) awaitEngine(containers, networks int) {
	h.T.Helper()
	sitetest.Eventually(h.T, fmt.Sprintf("%d containers on %d networks", containers, networks), func() bool {
		// Listing fails while something is being removed.
		names, err := h.engine.Try("ps", "--all", "--filter", "label=podium.site", "--quiet")
		nets, netsErr := h.engine.Try("network", "ls", "--quiet", "--filter", "label=podium.site")
		return err == nil && netsErr == nil && len(strings.Fields(names)) == containers && len(strings.Fields(nets)) == networks
	})
}

// containerOf returns the container that publishes an instance's port.
func (h *hosted) containerOf(instance sitetest.Reply) string {
	h.T.Helper()
	for line := range strings.Lines(h.podman("ps", "--format", "{{.Names}} {{.Ports}}")) {
		if strings.Contains(line, ":"+instance.Text("port")+"->") {
			return strings.Fields(line)[0]
		}
	}
	h.T.Fatalf("no container has the port of %s", instance.Body)
	return ""
}

func (h *hosted) write(files map[string]string) {
	busybox, err := os.ReadFile(testenv.Tool(h.T, "busybox"))
	h.Must(err)
	for name, content := range files {
		folder := filepath.Join(h.folder, filepath.Dir(name))
		h.Must(os.MkdirAll(folder, 0o755))
		h.Must(os.WriteFile(filepath.Join(h.folder, name), []byte(content), 0o644))
		h.Must(os.WriteFile(filepath.Join(folder, "busybox"), busybox, 0o755))
	}
}

func (h *hosted) sync(flags ...string) (stdout, stderr string, status int) {
	return sitetest.Run(h.T, append([]string{"ctf", "sync", "ctf", h.folder, "--server", h.URL, "--token", h.Admin.Token}, flags...)...)
}

// layCable gives the namespace a public and a private address, and a world behind them that has one of each too.
func layCable(t *testing.T) {
	cable := `set -e; ip netns add world; ip link add out type veth peer name in netns world
		ip addr add 203.0.113.1/24 dev out; ip addr add 192.168.77.1/24 dev out; ip link set out up
		ip -n world addr add 203.0.113.2/24 dev in; ip -n world addr add 192.168.77.2/24 dev in; ip -n world link set in up
		ip netns exec world busybox httpd -p 7000 -h "$0"`
	if output, err := exec.Command("sh", "-c", cable, t.TempDir()).CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
}

func TestOnPodman(t *testing.T) {
	t.Parallel()
	sitetest.Binary(t)
	started := podman.Enter(t)
	if started == nil {
		return
	}
	layCable(t)
	data := t.TempDir()
	token, _, _ := sitetest.Run(t, "admin", "token", "--data", data)
	h := &hosted{engine: started, folder: t.TempDir()}
	h.args = []string{"serve", "--data", data, "--slots", "0", "--listen", daemon.FreeAddress(t)}
	h.args = append(h.args, "--containers", started.URL, "--instance-host", "203.0.113.1")
	h.server = sitetest.Spawn(t, h.args...)
	h.Site = sitetest.Remote(t, h.server.URL(), strings.TrimSpace(token))
	h.Contest("ctf", M{"rules": "ctf", "team_size": 2})
	h.ada, h.bob, h.adasFriend = h.User("ada"), h.Entrant("ctf", "bob"), h.User("eve")
	h.adasFriend.Post(ctf+"/entrants", M{"invitation": h.ada.Post(ctf+"/entrants", M{"team": "Reds"}).Text("invitation")})
	h.write(challenges)

	// Each step goes on from what the last has left.
	for _, step := range []func(*testing.T){
		h.syncBuildsWhatChanged, h.twoTeamsSolveTheirOwnInABrowser, h.instancesReachNothing, h.limitsAreSet, h.killsLeaveNothingOver,
		h.aSharedServiceComesBack, h.failuresAreTold, h.privilegesNeedLeave, h.imagesTravelThroughARegistry, h.allEnds,
		h.doctorTriesARemoteEngine,
	} {
		step(t)
		if t.Failed() {
			return
		}
	}
}

func (h *hosted) syncBuildsWhatChanged(t *testing.T) {
	stdout, stderr, status := h.sync()
	if want(t, stdout+stderr, "added web", "built web", "built tcp", "built pair", "web/main | STEP 2/4: COPY busybox"); status != 0 {
		t.Fatal(stderr)
	}
	h.write(map[string]string{"web/Dockerfile": challenges["web/Dockerfile"] + "ENV EDITION=2\n", "tcp/solve.py": "# not copied"})
	if stdout, _, _ = h.sync(); strings.Count(stdout, "built") != 1 || !strings.Contains(stdout, "built web") {
		t.Errorf("only web has changed, but:\n%s", stdout)
	}
	if got := visit(await(h.bob, "pair", "running")); got != "pair{all}" {
		t.Errorf("the front of the pair says %q", got)
	}
	h.Admin.Get(ctf+"/checklist").Expect("ready", true)
}

func (h *hosted) twoTeamsSolveTheirOwnInABrowser(t *testing.T) {
	flags := map[string]bool{}
	for _, player := range []*sitetest.Client{h.ada, h.bob} {
		window := player.Window()
		for _, label := range []string{"web", "tcp"} {
			window.Go(ctf + "/challenges")
			window.Click(".tile", label)
			window.Click(".instance button", "Start")
			window.See(".instance .pill", "Running")
			instance := player.Post(own(label), M{})
			window.See(".instance pre", instance.Text("addresses.0.text"))
			window.Wait(fmt.Sprintf("document.querySelector('#challenge-text .prose').innerHTML.includes('%s')", instance.Text("port")))
			flag := visit(instance)
			flags[flag] = true
			window.Fill("flag", flag)
			window.Click(".flag-form button", "Submit")
			window.See("#flag-state", "Solved")
		}
		// The buttons of the last.
		before := player.Get(own("tcp"))
		window.Click(".instance button", "Extend")
		sitetest.Eventually(t, "more time", func() bool { return player.Get(own("tcp")).Text("expires_at") != before.Text("expires_at") })
		if player == h.ada {
			// A teammate's restart shows without a reload, and keeps the address.
			container := h.containerOf(before)
			h.adasFriend.Post(own("tcp")+"/restart", M{}).Expect("port", before.Text("port"))
			window.See(".instance .pill", "Starting")
			window.See(".instance .pill", "Running")
			if h.containerOf(before) == container {
				t.Error("the restart kept the container")
			}
		}
	}
	if len(flags) != 4 {
		t.Errorf("the flags are not four different ones: %v", flags)
	}
	h.Admin.Get(ctf+"/board").Expect("rows.*.solved", "[2 2]")
	id := h.Admin.Get(ctf + "/instances").Text("instances.1.id")
	want(t, h.Admin.Get(ctf+"/instances/"+id+"/log").Text("log"), "== main", "response:200")
}

// instancesReachNothing aims only at what it has set up itself: a listener on the namespace's own host, and the world behind the cable.
func (h *hosted) instancesReachNothing(t *testing.T) {
	private, err := net.Listen("tcp", ":7000")
	h.Must(err)
	defer private.Close()
	go func() { _ = http.Serve(private, http.NotFoundHandler()) }()
	adas, bobs, pair := h.containerOf(h.ada.Get(own("web"))), h.containerOf(h.bob.Get(own("web"))), h.containerOf(h.bob.Get(own("pair")))
	network := func(container, field string) string {
		return h.podman("inspect", "--format", "{{range .NetworkSettings.Networks}}{{."+field+"}}{{end}}", container)
	}
	// A container that is not Podium's shows that each of these could be reached.
	plain := h.podman("run", "--detach", h.podman("inspect", "--format", "{{.Image}}", adas))
	defer h.podman("rm", "--force", "--time", "0", plain)
	targets := map[string]string{
		"another team": network(bobs, "IPAddress") + " 80", "the host at the gateway": network(adas, "Gateway") + " 7000",
		"the host at its public address": "203.0.113.1 7000", "a private address": "192.168.77.2 7000", "the internet": "203.0.113.2 7000",
	}
	bobsPort := h.bob.Get(own("web")).Text("port")
	targets["another team's public port"] = "203.0.113.1 " + bobsPort
	page, err := exec.Command("ip", "netns", "exec", "world", "busybox", "wget", "-qO-", "http://203.0.113.1:"+bobsPort).Output()
	if !strings.HasPrefix(string(page), "web{") {
		t.Errorf("a player out in the world got %q, %v", page, err)
	}
	var tries sync.WaitGroup
	for what, target := range targets {
		for from, wanted := range map[string]bool{adas: false, pair: what == "the internet", plain: true} {
			tries.Go(func() {
				said, _ := h.engine.Try("exec", from, "/bin/busybox", "sh", "-c", `printf 'GET / HTTP/1.0\r\n\r\n' | nc -w 3 `+target)
				if reached := strings.HasPrefix(said, "HTTP/"); reached != wanted {
					t.Errorf("%s reached %s: %v", from, what, reached)
				}
			})
		}
	}
	tries.Wait()
	if addresses := h.podman("exec", adas, "/bin/busybox", "cat", "/proc/net/if_inet6"); addresses != "" {
		t.Errorf("the firewall knows no IPv6, but the container has %s", addresses)
	}
}

func (h *hosted) limitsAreSet(t *testing.T) {
	container := h.containerOf(h.bob.Get(own("tcp")))
	want(t, h.podman("inspect", "--format",
		"{{with .HostConfig}}{{.Memory}} {{.NanoCpus}} {{.PidsLimit}} {{.Privileged}} {{.Binds}} {{.CapDrop}}{{end}} {{.Config.Env}}", container),
		"67108864 500000000 40 false []", "NET_RAW")
	if variables := h.podman("inspect", "--format", "{{.Config.Env}}", container); strings.Contains(variables, "FLAG") {
		t.Errorf("the flag is in a file, and also in %s", variables)
	}
}

func (h *hosted) killsLeaveNothingOver(t *testing.T) {
	before, _ := h.running()
	adas, stopped := h.ada.Get(own("web")), h.containerOf(h.bob.Get(own("web")))
	flag, site := visit(adas), h.podman("inspect", "--format", `{{index .Config.Labels "podium.site"}}`, stopped)
	image := h.podman("inspect", "--format", "{{.Image}}", stopped)

	// The node dies while it starts one instance and stops another.
	carl := h.Entrant("ctf", "carl")
	carl.Post(own("web"), M{})
	h.bob.Delete(own("web"))
	sitetest.Eventually(t, "the new network", func() bool {
		networks, _ := h.engine.Try("network", "ls", "--quiet", "--filter", "label=podium.site")
		return len(strings.Fields(networks)) > 5 || carl.Get(own("web")).Text("state") == "running"
	})
	h.server.Kill()
	h.podman("run", "--detach", "--label", "podium.site="+site, "--label", "podium.run=lost", "--name", "orphan", image)
	h.podman("run", "--detach", "--label", "podium.site=another", "--label", "podium.run=theirs", "--name", "foreign", image)
	h.server = sitetest.Spawn(t, h.args...)
	h.server.URL()
	await(carl, "web", "running")
	h.awaitEngine(len(before)+1, 5)
	after, _ := h.running()
	for _, name := range append(before, "foreign") {
		if slices.Contains(after, name) == (name == stopped) {
			t.Errorf("%s: before there were %v, and now %v", name, before, after)
		}
	}
	h.podman("rm", "--force", "--time", "0", "foreign")

	// The engine's host starts again: its containers have ended, and its firewall is gone.
	h.engine.Kill()
	sitetest.Eventually(t, "the checklist to tell", func() bool { return strings.Contains(findings(h.Site), "engine_unusable") })
	h.podman("stop", "--all", "--time", "0")
	firewall, table := new(nftables.Conn), &nftables.Table{Family: nftables.TableFamilyIPv4, Name: "podium_10_209_0_0_16"}
	firewall.DelTable(table)
	h.Must(firewall.Flush())
	h.bob.Post(own("web"), M{}).Expect("state", "starting", "cause", "engine_away")
	h.engine.Start()
	await(h.bob, "web", "running")
	sitetest.Eventually(t, "the instance to be back", func() bool { return visit(adas) == flag })
	h.awaitEngine(len(before)+1, 6)
	sitetest.Eventually(t, "all to be back", func() bool { return h.Admin.Get(ctf+"/checklist").Text("ready") == "true" })
	if _, err := firewall.ListTableOfFamily(table.Name, table.Family); err != nil {
		t.Error("the firewall was not set again:", err)
	}
	carl.Delete(own("web"))
}

func (h *hosted) aSharedServiceComesBack(t *testing.T) {
	before := await(h.bob, "pair", "running")
	h.bob.Try(http.MethodDelete, own("pair"), nil).Refused(403, "service_shared")
	// Its program hangs, so only a probe can tell.
	h.podman("kill", "--signal", "STOP", h.containerOf(before))
	await(h.bob, "pair", "down")
	want(t, findings(h.Site), "service_down")
	want(t, h.bob.Page(ctf+"/tasks/pair"), ">Down<")
	want(t, h.Admin.Page(ctf+"/jury"), "These services are down: pair.")
	if got := visit(await(h.bob, "pair", "running").Expect("port", before.Text("port"))); got != "pair{all}" {
		t.Errorf("it now says %q", got)
	}
}

func (h *hosted) failuresAreTold(t *testing.T) {
	h.folder = t.TempDir()
	h.write(map[string]string{
		"broken/challenge.yml": "name: broken\nflags: [b]\nport: 1\n", "broken/Dockerfile": base + `RUN ["/bin/busybox", "cat", "/lost"]`,
		"exits/challenge.yml": "name: exits\nflags: ['[TEAM_HASH]']\nport: 1\n",
		"exits/Dockerfile":    base + `CMD ["/bin/busybox", "echo", "no such table"]`,
	})
	_, stderr, status := h.sync()
	if want(t, stderr, "broken/main | cat: can't open '/lost'", "could not be built: 1"); status != 1 {
		t.Errorf("the status is %d", status)
	}
	h.ada.Post(own("exits"), M{})
	await(h.ada, "exits", "failed").Expect("cause", "no_answer", "port", "")
	want(t, findings(h.Site), "image_failed", "instance_failed")
	id := h.Admin.Get(ctf + "/instances").Text("instances.0.id")
	want(t, h.Admin.Page(ctf+"/jury/services?log="+id), "no such table")
	h.Admin.Delete(ctf + "/tasks/broken")
	h.Admin.Delete(ctf + "/tasks/exits")
}

func (h *hosted) privilegesNeedLeave(t *testing.T) {
	h.folder = t.TempDir()
	h.write(map[string]string{
		"jail/challenge.yml": "name: jail\ncategory: web\nflags: [j]\n", "jail/Dockerfile": base + serveFlag,
		"jail/compose.yaml": "services: {jail: {build: ., ports: [80], cap_add: [SYS_PTRACE]}}",
	})
	_, stderr, _ := h.sync()
	want(t, stderr, "--allow-privileges")
	await(h.ada, "jail", "stopped").Expect("cause", "not_allowed")
	h.sync("--allow-privileges")
	want(t, h.podman("inspect", "--format", "{{.EffectiveCaps}}", h.containerOf(await(h.ada, "jail", "running"))), "SYS_PTRACE")
	h.Admin.Delete(ctf + "/tasks/jail/service/privileges")
	await(h.ada, "jail", "stopped")
}

// imagesTravelThroughARegistry builds as for a cluster, and has the site pull the result.
func (h *hosted) imagesTravelThroughARegistry(t *testing.T) {
	address, err := url.Parse(h.engine.URL)
	h.Must(err)
	builder, err := docker.Open(address, docker.Options{})
	h.Must(err)
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	h.Must(archive.AddFS(os.DirFS(filepath.Join(h.folder, "jail"))))
	image := engine.Image{Site: "site", Name: "jail", Build: &spec.Build{Dockerfile: "Dockerfile"}}
	image.Open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files.Bytes())), nil }
	name, err := builder.Publish(t.Context(), image, &url.URL{Host: daemon.Registry(t).Address, Path: "/challenges"}, io.Discard)
	h.Must(err)
	h.Must(builder.Discard(t.Context(), name))
	place(h.Site, "pulled", "pulled{flag}", M{"image": name, "port": 80, "protocol": "http", "per_team": true})
	h.ada.Post(own("pulled"), M{})
	want(t, visit(await(h.ada, "pulled", "running")), "pulled{flag}")
	h.ada.Delete(own("pulled"))
}

func (h *hosted) allEnds(t *testing.T) {
	h.awaitEngine(6, 5)
	ban(h.Site, h.bob)
	h.awaitEngine(4, 3)
	h.Admin.Delete(ctf + "?force=true")
	h.awaitEngine(0, 0)
	sitetest.Eventually(t, "the images to go", func() bool {
		names, err := h.engine.Try("images", "--format", "{{.Repository}}")
		return err == nil && strings.Count(names, "localhost/podium-") == strings.Count(names, "podium-firewall")
	})
}

// doctorTriesARemoteEngine reaches Podman as Docker on another machine is reached: through TLS, with a certificate of its own.
func (h *hosted) doctorTriesARemoteEngine(t *testing.T) {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "engine"})
	proxy.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", strings.TrimPrefix(h.engine.URL, "unix://"))
	}}
	remote := httptest.NewUnstartedServer(proxy)
	remote.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	remote.StartTLS()
	defer remote.Close()
	key, err := x509.MarshalPKCS8PrivateKey(remote.TLS.Certificates[0].PrivateKey)
	h.Must(err)
	certs, certificate := t.TempDir(), &pem.Block{Type: "CERTIFICATE", Bytes: remote.Certificate().Raw}
	files := map[string]*pem.Block{"ca.pem": certificate, "cert.pem": certificate, "key.pem": {Type: "PRIVATE KEY", Bytes: key}}
	for name, block := range files {
		h.Must(os.WriteFile(filepath.Join(certs, name), pem.EncodeToMemory(block), 0o600))
	}
	// Without its languages, the command spends no time on compilers.
	address := "tcp://" + remote.Listener.Addr().String() + "?certs=" + certs
	stdout, _, _ := sitetest.Run(t, "doctor", "--languages", "/nowhere", "--containers", address)
	want(t, stdout, "ok       engine      Podman", "ok       instance")
}
