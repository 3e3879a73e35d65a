package command

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"podium/internal/cli/demo"
	"podium/internal/ctf/instance"
	"podium/internal/http/pages"
	"podium/internal/http/server"
	"podium/internal/judge/worker"
	"podium/internal/site"
	"podium/internal/store/disk"
	"podium/internal/text/fault"
)

func init() { register("serve", "Run the site, with a judge inside it.", &serveCommand{}) }

// siteFlags say where a site keeps its data.
type siteFlags struct {
	Data  string `help:"The data folder." default:"podium-data" type:"path" placeholder:"DIR"`
	DB    string `help:"A mysql:// or postgres:// URL. The default is SQLite in the data folder." placeholder:"URL"`
	Blobs string `help:"A file:// or s3:// URL for tests and attachments. The default is in the data folder." placeholder:"URL"`
}

func (f siteFlags) config() site.Config {
	return site.Config{DataDir: f.Data, DatabaseURL: f.DB, BlobsURL: f.Blobs}
}

// judgingFlags are shared by the commands that judge for a site.
type judgingFlags struct {
	Slots       *int              `help:"How many submissions are judged at once. The default is one fewer than the cores, and at least one." placeholder:"N"`
	Languages   string            `help:"A YAML file that adds languages or changes the built-in ones." type:"path" placeholder:"FILE"`
	Environment map[string]string `help:"A folder of dependencies for test suites, such as a virtualenv or jars. One called default serves the suites that name none." placeholder:"NAME=DIR"`
	Cache       string            `help:"Where to keep compiled checkers and headers. The default is in the data folder." type:"path" placeholder:"DIR"`
}

func (f judgingFlags) slots(least int) (int, error) {
	const most = 1024
	if f.Slots == nil {
		return worker.DefaultSlots(), nil
	}
	if *f.Slots < least || *f.Slots > most {
		return 0, fault.Invalid("invalid_slots", "--slots must be from %d to %d.", least, most)
	}
	return *f.Slots, nil
}

type serveCommand struct {
	siteFlags
	judgingFlags
	site.Connections
	networkFlags
	Services    instance.Config `embed:"" group:"Challenge services"`
	Redis       string          `help:"A redis:// URL, through which nodes wake each other and share rate limits." placeholder:"URL"`
	AddressDays uint16          `help:"Forget the network addresses of sign-ins and submissions after so many days. By default a submission keeps its own." placeholder:"DAYS"`
	LogJSON     bool            `help:"Write the log as lines of JSON." name:"log-json"`
	Demo        bool            `help:"Add sample problems and a running contest with simulated entrants."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	slots, err := c.slots(0)
	if err != nil {
		return err
	}
	if c.LogJSON {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	}
	config := c.config()
	config.Environments = c.Environment
	config.LanguagesFile, config.RedisURL, config.MaxSockets, config.Connections = c.Languages, c.Redis, c.MaxSockets, c.Connections
	config.Services, config.AddressDays = c.Services, c.AddressDays
	if err := c.refuseSharedHost(); err != nil {
		return err
	}
	if c.Services.Containers != "" && c.Services.InstanceHost == "" {
		slog.Warn("challenges can be reached only from this machine; give --instance-host for players elsewhere")
	}
	if config.TrustedProxies, err = c.proxies(); err != nil {
		return err
	}
	secure, err := c.tls(c.Data)
	if err != nil {
		return err
	}
	// Listening comes first, so that a second server by mistake touches none of the first's data.
	listener, err := server.Listen(c.Listen, secure)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	var alongside []func(context.Context) error
	if c.RedirectHTTP != "" {
		redirect, err := c.redirection(listener)
		if err != nil {
			return err
		}
		alongside = append(alongside, redirect)
	}
	if err := disk.Reserve(c.Data); err != nil {
		slog.Warn("no room is kept back for a start on a full disk", "error", err)
	}
	s, err := site.Open(ctx, config)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.ClearScratch(); err != nil {
		return err
	}

	go server.Warm(ctx, s)
	if slots > 0 {
		if inside, err := server.BuiltInWorker(ctx, s, slots, c.Cache); err != nil {
			slog.Warn("this server will not judge, so submissions wait for a podium worker; podium doctor says more", "cause", err)
		} else {
			defer inside.Judge.Close()
			logJudging(inside)
			alongside = append(alongside, inside.Run)
		}
	}
	if c.Demo {
		show, err := demo.Prepare(ctx, s)
		if err != nil {
			return err
		}
		alongside = append(alongside, show.Run)
	}
	if err := greet(ctx, s, c.url(listener)); err != nil {
		return err
	}
	return server.Serve(ctx, s, listener, alongside...)
}

// refuseSharedHost checks the names of the site that are known before the first request.
func (c *serveCommand) refuseSharedHost() (refusal error) {
	_, public, _ := strings.Cut(strings.TrimSuffix(c.PublicURL, "/"), "://")
	for _, host := range append([]string{c.Listen, public}, c.ACME...) {
		refusal = cmp.Or(refusal, c.Services.RefuseAsSiteHost(host))
	}
	return refusal
}

func logJudging(w *worker.Worker) {
	var languages []string
	for _, language := range w.Judge.Languages() {
		languages = append(languages, language.ID)
	}
	mode := w.Judge.Mode()
	slog.Info("judging", "slots", w.Slots, "sandbox", mode.Name, "languages", languages)
	if mode.Degraded {
		slog.Warn("memory is only sampled", "advice", mode.Advice)
	}
}

// greet prints the address, and how to get in.
func greet(ctx context.Context, s *site.Site, address string) error {
	if missing := pages.MissingLibraries(); missing != "" {
		slog.Warn("this build lacks " + missing + "; make build adds them where Node.js is installed")
	}
	link, err := s.Accounts.SetupLink(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "\nPodium is at %s\n", address)
	if link != "" {
		fmt.Fprintf(os.Stderr, "To take part, sign up there. To run it, create the administrator with this link, which works once:\n%s%s\n",
			address, link)
	} else {
		fmt.Fprintln(os.Stderr, "Sign in or sign up there. If the administrator's password is lost, run: podium admin link")
	}
	fmt.Fprintln(os.Stderr)
	return nil
}
