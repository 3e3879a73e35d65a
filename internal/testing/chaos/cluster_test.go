//go:build linux

package chaos

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
	"podium/internal/testing/testenv/daemon"
)

// part is a node or a worker.
type part struct {
	*sitetest.Process
	args []string
	// started is what it logs once it works.
	started string
}

func (p *part) start(t *testing.T) {
	p.Process = sitetest.Spawn(t, p.args...)
	p.Find(p.started)
}

// cluster is two nodes and two workers behind the nginx configuration that Podium ships.
type cluster struct {
	*sitetest.Site
	t               *testing.T
	database, redis *daemon.Daemon
	databaseURL     string
	cutter          *cutter
	nodes, workers  [2]*part
}

func newCluster(t *testing.T, kind string) *cluster {
	c := &cluster{t: t, redis: daemon.Redis(t)}
	var urlAt func(string) string
	c.database, urlAt = daemon.Database(t, kind)
	c.cutter, c.databaseURL = newCutter(t, c.database.Address), urlAt(c.database.Address)

	example, err := os.ReadFile(filepath.Join(testenv.Root(), "deploy", "nginx.conf"))
	if err != nil {
		t.Fatal(err)
	}
	config, blobs := string(example), "file://"+t.TempDir()
	for i := range c.nodes {
		address := daemon.FreeAddress(t)
		config = strings.Replace(config, fmt.Sprintf("10.0.0.1%d:8080", i+1), address, 1)
		c.nodes[i] = &part{started: "Podium is at", args: []string{
			"serve", "--slots", "0", "--listen", address, "--data", t.TempDir(), "--trusted-proxies", "127.0.0.1",
			"--db", urlAt(c.cutter.address), "--redis", "redis://" + c.redis.Address, "--blobs", blobs,
		}}
		c.nodes[i].start(t)
	}
	nginx := daemon.Nginx(t, func(address string) string { return strings.Replace(config, "listen 80;", "listen "+address+";", 1) })
	token, _, _ := sitetest.Run(t, "admin", "token", "--data", t.TempDir(), "--db", c.databaseURL)
	c.Site = sitetest.Remote(t, "http://"+nginx.Address, strings.TrimSpace(token))

	// Python is left to the test's own worker, and the others would only slow a start.
	onlyC := filepath.Join(t.TempDir(), "languages.yaml")
	var others []byte
	catalog, err := judge.Catalog("")
	c.Must(err)
	for _, language := range catalog {
		others = fmt.Appendf(others, "%s: {disabled: %t}\n", language.ID, language.ID != "c")
	}
	c.Must(os.WriteFile(onlyC, others, 0o600))
	for i := range c.workers {
		c.workers[i] = &part{started: "judging", args: []string{
			"worker", "--server", c.URL, "--slots", "1", "--data", t.TempDir(), "--languages", onlyC,
			"--token", c.Admin.Post("/workers", M{"name": fmt.Sprint("worker ", i)}).Text("token"),
		}}
		c.workers[i].start(t)
	}
	return c
}

// breakEverything brings about each fault once, in a random order, and returns when all is up again.
func (c *cluster) breakEverything(random *rand.Rand) {
	pause := func(most time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(most)))) }
	crash := func(p *part) func() {
		return func() {
			p.Kill()
			pause(time.Second)
			p.start(c.t)
		}
	}
	var paused sync.WaitGroup
	defer paused.Wait()
	sleeper := c.workers[1].Process.Process
	pause(time.Second)
	c.Must(sleeper.Signal(syscall.SIGSTOP))
	paused.Go(func() {
		time.Sleep(job.LeaseDuration + 2*time.Second)
		_ = sleeper.Signal(syscall.SIGCONT)
	})

	cut := func() {
		c.cutter.lost.Add(2)
		c.cutter.inDoubt.Add(3)
	}
	redisIsUp := true
	toggleRedis := func() {
		if redisIsUp = !redisIsUp; redisIsUp {
			c.redis.Start()
		} else {
			c.redis.Kill()
		}
	}
	faults := []func(){crash(c.nodes[0]), crash(c.nodes[1]), crash(c.workers[0]), cut, cut, toggleRedis, toggleRedis,
		func() {
			c.database.Kill()
			pause(time.Second)
			c.database.Start()
		},
	}
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	client := redis.NewClient(&redis.Options{Addr: c.redis.Address})
	defer client.Close()
	for _, fault := range faults {
		if pause(2 * time.Second); redisIsUp {
			c.Must(client.FlushAll(c.t.Context()).Err())
		}
		fault()
	}
}
