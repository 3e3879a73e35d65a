package command

import (
	"context"
	"path/filepath"

	"podium/internal/cli/client"
	"podium/internal/judge/judge"
	"podium/internal/judge/worker"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

func init() { register("worker", "Judge for a server.", &workerCommand{}) }

type workerCommand struct {
	Server  string `help:"The server's address." required:"" placeholder:"URL"`
	Token   string `help:"A worker's token, from the Workers page. PODIUM_TOKEN keeps it out of the process list." required:"" placeholder:"TOKEN"`
	Data    string `help:"Where to keep tests and caches." default:"podium-data" type:"path" placeholder:"DIR"`
	TestsMB int64  `help:"How many MiB of tests to keep. Those used longest ago are removed first." default:"10240" name:"tests-mb" placeholder:"N"`
	judgingFlags
}

func (c *workerCommand) Run(ctx context.Context) error {
	slots, err := c.slots(1)
	if err != nil {
		return err
	}
	if c.TestsMB < 1 || c.TestsMB > 1<<30 {
		return fault.Invalid("invalid_cache_size", "--tests-mb must be from 1 to %d.", 1<<30)
	}
	api, err := client.New(c.Server, c.Token)
	if err != nil {
		return err
	}
	// The store is durable, since a test that a power cut left half written would give wrong verdicts.
	tests, err := blob.OpenDir(filepath.Join(c.Data, "worker", "tests"))
	if err != nil {
		return err
	}
	opened, err := judge.Open(ctx, judge.Config{
		Dir: filepath.Join(c.Data, "worker", "judge"), CacheDir: c.Cache, Slots: slots, LanguagesFile: c.Languages, Hidden: []string{c.Data},
		Environments: c.Environment,
	})
	if err != nil {
		return err
	}
	defer opened.Close()
	remote := &worker.Worker{Queue: client.Queue{API: api}, Judge: opened, Slots: slots, Blobs: tests, CacheBytes: c.TestsMB << 20}
	logJudging(remote)
	return remote.Run(ctx)
}
