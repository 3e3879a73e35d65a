package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"

	"podium/internal/ctf/instance"
	"podium/internal/text/fault"
)

func init() {
	register("doctor", "Check whether this host can judge, in which languages, and whether an engine can run challenges.", &doctorCommand{})
}

type doctorCommand struct {
	localJudgeFlags
	Services instance.Config `embed:"" group:"Challenge services"`
}

func report(status, subject, detail string) {
	fmt.Printf("%-8s %-11s %s\n", status, subject, oneLine(detail))
}

func (c *doctorCommand) Run(ctx context.Context) error {
	report("ok", "host", fmt.Sprintf("%s/%s, %d cores, user %d", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), os.Geteuid()))
	servicesErr := checkServices(ctx, c.Services)
	return cmp.Or(c.checkJudging(ctx), servicesErr)
}

func (c *doctorCommand) checkJudging(ctx context.Context) error {
	local, err := c.openJudge(ctx, 1)
	if err != nil {
		report("FAILED", "sandbox", "judging is refused on this host")
		return err
	}
	defer local.close()
	if mode := local.Mode(); mode.Degraded {
		report("degraded", "sandbox", "Memory is only sampled. "+mode.Advice)
	} else {
		report("ok", "sandbox", mode.Name)
	}

	versions := map[string]string{}
	for _, language := range local.Languages() {
		versions[language.ID] = language.Version
	}
	broken := 0
	for _, language := range local.Catalog() {
		err := local.SelfTest(ctx, language.ID)
		version, installed := versions[language.ID]
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			report("ok", language.ID, version)
		case !installed:
			report("absent", language.ID, err.Error())
		default:
			broken++
			report("FAILED", language.ID, err.Error())
		}
	}
	if broken > 0 {
		return fault.Unavailable("languages_broken",
			"%d installed languages do not work in the sandbox. Repair them, or disable them in a languages file.", broken)
	}
	if len(versions) == 0 {
		return fault.Unavailable("no_language_installed", "No language is installed. Install a compiler, such as g++, and run this again.")
	}
	return nil
}
