package instance_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/instance"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
	"podium/internal/testing/testenv/daemon"
)

// cluster is a real API server without nodes. The test's own listeners stand where the pods' ports would be.
type cluster struct {
	admin      engine.API
	kubeconfig string
	sites      atomic.Int32
}

type asAdmin struct{ http.RoundTripper }

func (a asAdmin) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer admin")
	return a.RoundTripper.RoundTrip(request)
}

// startCluster gives Podium no more rights than the file in deploy does.
func startCluster(t *testing.T) *cluster {
	server, certificate := daemon.Kubernetes(t)
	authority, err := os.ReadFile(certificate)
	manifest, manifestErr := os.ReadFile(filepath.Join(testenv.Root(), "deploy", "kubernetes-challenges.yaml"))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(authority)
	c := &cluster{kubeconfig: filepath.Join(t.TempDir(), "config")}
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}
	c.admin = engine.API{Base: "https://" + server.Address, Transport: asAdmin{transport}}
	config := fmt.Sprintf(`{current-context: c, contexts: [{name: c, context: {cluster: k, user: u}}],
  users: [{name: u, user: {token: podium}}],
  clusters: [{name: k, cluster: {server: %q, certificate-authority-data: %s}}]}`,
		c.admin.Base, base64.StdEncoding.EncodeToString(authority))
	if err := errors.Join(err, manifestErr, os.WriteFile(c.kubeconfig, []byte(config), 0o600)); err != nil {
		t.Fatal(err)
	}
	sitetest.Eventually(t, "the API server", func() bool { return c.admin.Call(t.Context(), http.MethodGet, "/readyz", nil, nil) == nil })
	for document := range strings.SplitSeq(string(manifest), "---\n") {
		var object M
		if err := yaml.Unmarshal([]byte(document), &object); err != nil {
			t.Fatal(err)
		}
		path := "/api/v1"
		if object["apiVersion"] != "v1" {
			path = fmt.Sprint("/apis/", object["apiVersion"])
		}
		if namespace := object["metadata"].(M)["namespace"]; namespace != nil {
			path += fmt.Sprint("/namespaces/", namespace)
		}
		path += "/" + strings.ToLower(object["kind"].(string)) + "s"
		sitetest.Eventually(t, path, func() bool { return c.admin.Call(t.Context(), http.MethodPost, path, object, nil) == nil })
	}
	return c
}

// config returns that of a site with ten ports of its own, at which something answers.
func (c *cluster) config(t *testing.T) instance.Config {
	first, host := 30000+10*int(c.sites.Add(1)), fmt.Sprintf("127.%d.%d.2", 1+rand.N(200), rand.N(200))
	for port := first; port < first+10; port++ {
		listener, err := net.Listen("tcp", fmt.Sprint(host, ":", port))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		go func() { _ = http.Serve(listener, http.NotFoundHandler()) }()
	}
	return instance.Config{
		Containers: "kubernetes://challenges" + c.kubeconfig, InstanceHost: host, InstancePorts: fmt.Sprint(first, "-", first+9), MaxInstances: 3,
	}
}

func (c *cluster) site(t *testing.T, database string, settings M) *sitetest.Site {
	services := c.config(t)
	s := sitetest.Start(t, func(config *site.Config) { config.Services, config.DatabaseURL = services, database })
	settings["rules"] = "ctf"
	s.Contest("ctf", settings)
	for _, label := range []string{"a", "b"} {
		place(s, label, label+"{[TEAM_HASH]}", M{"image": "vault:1", "port": 1337, "per_team": true})
	}
	return s
}

// objects returns all of a kind that a site has made.
func (c *cluster) objects(s *sitetest.Site, kind string) sitetest.Reply {
	var label string
	s.Must(s.DB.Get(s.T.Context(), &label, "SELECT site FROM instance_keeper"))
	path := "/api/v1"
	if kind == "networkpolicies" {
		path = "/apis/networking.k8s.io/v1"
	}
	var list json.RawMessage
	s.Must(c.admin.Call(s.T.Context(), http.MethodGet, path+"/namespaces/challenges/"+kind+"?labelSelector=podium.site%3D"+label, nil, &list))
	return sitetest.ReplyOf(s.T, list)
}

func (c *cluster) await(s *sitetest.Site, runs int64) {
	s.T.Helper()
	for _, kind := range []string{"pods", "services", "secrets", "networkpolicies"} {
		sitetest.Eventually(s.T, fmt.Sprint(runs, " ", kind), func() bool { return c.objects(s, kind).Int("items.#") == runs })
	}
}

func TestOnKubernetes(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	tests := map[string]func(*testing.T){
		"a pod is confined": c.podIsConfined, "instances end": c.instancesEnd, "a freeze tells nothing": c.freezeTellsNothing,
		"only an administrator allows privileges": c.privilegesAreAnAdministrators,
	}
	for _, kind := range dbtest.Kinds {
		tests["limits on "+kind] = func(t *testing.T) { c.limitsHold(t, dbtest.URL(t, kind)) }
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (c *cluster) podIsConfined(t *testing.T) {
	s := c.site(t, "", M{})
	on, err := s.Config.Services.Open()
	s.Must(err)
	description, err := on.Engine.Check(t.Context())
	s.Must(err)
	want(t, description, "Kubernetes v1.")

	place(s, "c", "c{[TEAM_HASH]}", M{
		"image": "front:1", "port": 1337, "per_team": true, "memory_mb": 64, "cpus": 0.5, "flag_file": "/flag", "user": "1000:1000",
		"tmpfs": []string{"/tmp"}, "others": []M{{"name": "Data_Base", "image": "back:1", "env": M{"SECRET": "it is ${FLAG}"}}},
	})
	ada := s.Entrant("ctf", "ada")
	port := ada.Post(own("c"), M{}).Text("port")
	await(ada, "c", "running").Expect("port", port, "host", s.Config.Services.InstanceHost)
	ada.Get(ctf+"/tasks/c").Expect("statements.0.markdown", "Go to `nc "+s.Config.Services.InstanceHost+" "+port+"`.")
	want(t, string(ada.Fetch(http.MethodGet, "/ctfd/ctf/api/v1/challenges/3", nil).OK().Body), "Go to `nc 127.", `"connection_info":"nc 127.`)
	flag := s.Admin.Get(ctf + "/team-flags?task=c").Text("flags.0.flag")
	pods := c.objects(s, "pods").Expect("items.#", 1, "items.0.spec.automountServiceAccountToken", false,
		"items.0.spec.containers.*.image", "[front:1 back:1]", "items.0.spec.containers.*.resources.limits.memory", "[64Mi 512Mi]",
		"items.0.spec.containers.0.resources.limits.cpu", "500m", "items.0.spec.containers.0.securityContext.runAsUser", 1000,
		"items.0.spec.containers.0.securityContext.capabilities.drop", "[NET_RAW MKNOD]",
		"items.0.spec.containers.0.volumeMounts.*.mountPath", "[/flag /tmp]", "items.0.spec.containers.0.env", "")
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	c.objects(s, "secrets").Expect("items.0.data.flag", encoded(flag+"\n"), "items.0.data.env-1-0", encoded("it is "+flag))
	c.objects(s, "services").Expect("items.0.spec.ports.0.nodePort", port, "items.0.spec.ports.0.targetPort", 1337)
	c.objects(s, "networkpolicies").Expect("items.0.spec.policyTypes", "[Ingress Egress]", "items.0.spec.egress", "",
		"items.0.spec.ingress.0.ports.*.port", "[1337]", "items.0.spec.podSelector.matchLabels", pods.Text("items.0.metadata.labels"))
	want(t, s.Admin.Get(ctf+"/instances/1/log").Text("log"), "Pending")

	pods.Expect("items.0.spec.dnsPolicy", "None", "items.0.spec.dnsConfig.nameservers", "[127.0.0.1]")

	// What is lost is made again. The port answers all the while, so the state is never stored anew, which would clear the failures.
	s.Must(s.DB.Exec(t.Context(), "UPDATE instances SET failures = 1"))
	for _, path := range []string{
		"/api/v1/namespaces/challenges/pods/", "/api/v1/namespaces/challenges/services/",
		"/apis/networking.k8s.io/v1/namespaces/challenges/networkpolicies/",
	} {
		s.Must(c.admin.Call(t.Context(), http.MethodDelete, path+pods.Text("items.0.metadata.name"), nil, nil))
		c.await(s, 1)
	}
	var failures int
	if s.Must(s.DB.Get(t.Context(), &failures, "SELECT failures FROM instances")); failures != 1 {
		t.Error("the team was told that its instance was starting again")
	}

	// A change reaches a team's instance with its restart.
	s.Admin.Patch("/problems/c/challenge/service", M{"internet": true})
	ada.Post(own("c")+"/restart", M{})
	await(ada, "c", "running").Expect("port", port)
	c.await(s, 1)
	want(t, c.objects(s, "networkpolicies").Text("items.0.spec.egress.0.to.0.ipBlock.except"), "169.254.0.0/16", "10.0.0.0/8")
	c.objects(s, "pods").Expect("items.0.spec.dnsPolicy", "Default")
}

func (c *cluster) limitsHold(t *testing.T, database string) {
	s := c.site(t, database, M{})
	s.Admin.Patch(ctf+"/services", M{"instances_per_team": 1})
	nodes := []*sitetest.Site{s}
	if s.DB.Shared() {
		nodes = append(nodes, sitetest.Start(t, func(config *site.Config) { config.Services, config.DatabaseURL = s.Config.Services, database }))
	}
	var players []*sitetest.Client
	for i := range 5 {
		players = append(players, s.Entrant("ctf", fmt.Sprint("player", i)))
	}
	// Everyone presses both buttons twice, on every node, at once.
	var presses sync.WaitGroup
	for _, player := range players {
		for i := range 4 {
			presses.Go(func() {
				reply := sitetest.NewClient(t, nodes[i%len(nodes)].URL, player.Token).Try(http.MethodPost, own([]string{"a", "b"}[i/2]), M{})
				if reply.Status != http.StatusOK && reply.Text("code") != "too_many_instances" {
					t.Errorf("got %d %s", reply.Status, reply.Body)
				}
			})
		}
	}
	presses.Wait()
	c.await(s, 3)
	listed := func(state string) (players []*sitetest.Client, labels []string) {
		var all struct{ Instances []instance.Listed }
		s.Admin.Get(ctf + "/instances").Into(&all)
		for _, one := range all.Instances {
			if (one.State == instance.Queued) == (state == "queued") {
				players, labels = append(players, s.As(one.Name)), append(labels, one.Task)
			}
		}
		return players, labels
	}
	running, runs := listed("running")
	waiting, waitsFor := listed("queued")
	if len(running) != 3 || len(waiting) != 2 {
		t.Fatalf("%d run and %d wait", len(running), len(waiting))
	}
	waiting[0].Get(own(waitsFor[0])).Expect("position", 2, "port", "", "expires_at", "")

	// One node goes, and the other takes over once the hold of a keeper that was killed has run out.
	if len(nodes) > 1 {
		s.Must(s.DB.Exec(t.Context(), "UPDATE instance_keeper SET holder = 'killed', held_until = ?", db.At(time.Now().Add(time.Second))))
		s.Stop()
		s = nodes[1]
	}
	at := func(player *sitetest.Client) *sitetest.Client { return sitetest.NewClient(t, s.URL, player.Token) }
	at(running[0]).Delete(own(runs[0])).Expect("state", "stopped")
	await(at(waiting[1]), waitsFor[1], "running")
	at(waiting[0]).Get(own(waitsFor[0])).Expect("position", 1)
	c.await(s, 3)
	s.Admin.Delete(ctf + "?force=true")
	c.await(s, 0)
}

func (c *cluster) instancesEnd(t *testing.T) {
	s := c.site(t, "", M{})
	place(s, "shared", "s", M{"image": "vault:1", "port": 1337})
	ada, bob := s.Entrant("ctf", "ada"), s.Entrant("ctf", "bob")
	start := func(player *sitetest.Client, label string) {
		player.Post(own(label), M{})
		await(player, label, "running")
	}
	start(ada, "a")
	s.Must(s.DB.Exec(t.Context(), "UPDATE instances SET expires_at = ? WHERE owner_id = ?", db.Now(), ada.Entrant))
	await(ada, "a", "stopped").Expect("cause", "expired")
	ada.Try(http.MethodPost, own("a")+"/extend", M{}).Refused(409, "instance_not_started")

	start(bob, "a")
	ban(s, bob)
	await(bob, "a", "stopped").Expect("cause", "banned")
	if reply := bob.Try(http.MethodPost, own("a"), M{}); reply.Status != http.StatusForbidden {
		t.Errorf("a banned team got %s", reply.Body)
	}

	// The jury tries a challenge without entering, and then takes it away.
	start(s.Admin, "b")
	start(ada, "b")
	c.await(s, 3)
	s.Admin.Delete(ctf + "/tasks/b")
	c.await(s, 1)

	start(ada, "a")
	s.Admin.Patch(ctf+"?force=true", M{"ends_at": time.Now()})
	await(ada, "a", "stopped").Expect("cause", "ended")
	await(ada, "shared", "stopped").Expect("cause", "ended")
	ada.Try(http.MethodPost, own("a"), M{}).Refused(409, "not_running")
	c.await(s, 0)
}

func (c *cluster) freezeTellsNothing(t *testing.T) {
	s := c.site(t, "", M{"freezes_at": time.Now().Add(-time.Minute)})
	ada, bob := s.Entrant("ctf", "ada"), s.Entrant("ctf", "bob")
	seen := func() (all string) {
		for _, reader := range []*sitetest.Client{bob, s.Visitor} {
			for _, path := range []string{"/tasks", "/tasks/a", "/tasks/a/instance", "/board", "/instances", "/services", "/instances/1/log"} {
				all += string(reader.Try(http.MethodGet, ctf+path, nil).Body)
			}
		}
		return all
	}
	before, hers, his := seen(), ada.Socket(ctf+"/notices"), bob.Socket(ctf+"/notices")
	ada.Post(own("a"), M{})
	await(ada, "a", "running")
	hers.Until("notice instance")
	if after := seen(); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	s.Admin.Patch(ctf+"/tasks/b", M{"held": true})
	for {
		message, err := his.Next()
		s.Must(err)
		if strings.Contains(message.Text("topic"), "instance") {
			t.Fatalf("another team heard %s", message.Body)
		} else if message.Text("topic") == "tasks" {
			break
		}
	}
	bob.Try(http.MethodPost, own("b"), M{}).Refused(404, "task_not_found")
	s.User("eve").Try(http.MethodPost, own("a"), M{}).Refused(403, "not_entered")
}

func (c *cluster) privilegesAreAnAdministrators(t *testing.T) {
	s := c.site(t, "", M{})
	ada, judge, leave := s.Entrant("ctf", "ada"), s.User("judge"), ctf+"/tasks/a/service/privileges"
	s.Admin.Put(ctf+"/jury/judge", M{"role": "judge"})
	s.Admin.Patch("/problems/a/challenge/service", M{"capabilities": []string{"SYS_CHROOT"}})
	want(t, findings(s), "privileges_not_allowed")
	ada.Try(http.MethodPost, own("a"), M{}).Refused(403, "privileges_not_allowed")
	judge.Try(http.MethodPut, leave, M{}).Refused(403, "not_admin")
	seen := s.Admin.Get(ctf + "/services").Text("services.0.privileges")
	s.Admin.Put(leave, M{"privileges": seen})
	ada.Post(own("a"), M{})
	await(ada, "a", "running")

	// The leave was for that image and command alone.
	s.Admin.Patch("/problems/a/challenge/service", M{"command": []string{"sh"}})
	ada.Try(http.MethodPost, own("a")+"/restart", M{}).Refused(403, "privileges_not_allowed")
	s.Admin.Try(http.MethodPut, leave, M{"privileges": seen}).Refused(409, "service_changed")
}
