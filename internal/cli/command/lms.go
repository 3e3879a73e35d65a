package command

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"podium/internal/teaching/course"
	"podium/internal/teaching/lms"
	"podium/internal/teaching/lti"
)

func init() {
	register("lms", "Connect a learning platform such as Moodle or Canvas, through a running server.", &lmsCommand{})
}

type lmsCommand struct {
	Register lmsRegisterCommand `cmd:"" help:"Print a link with which one platform registers itself."`
	Add      lmsAddCommand      `cmd:"" help:"Register a platform by hand, and print its id."`
	Link     lmsLinkCommand     `cmd:"" help:"Link a course to one of a platform."`
	Roster   lmsRosterCommand   `cmd:"" help:"Import a linked course's roster from its platform."`
	Grades   lmsGradesCommand   `cmd:"" help:"Say which of a linked course's grades are sent, waiting or refused."`
}

// call makes one request of the server.
func (f remoteFlags) call(ctx context.Context, method, path string, body, reply any) error {
	api, err := f.connectSignedIn()
	if err != nil {
		return err
	}
	return api.Call(ctx, method, path, body, reply)
}

type lmsRegisterCommand struct{ remoteFlags }

func (c *lmsRegisterCommand) Run(ctx context.Context) error {
	var link struct{ URL string }
	if err := c.call(ctx, http.MethodPost, "/lti/registration-links", struct{}{}, &link); err != nil {
		return err
	}
	fmt.Println(printable(link.URL))
	return nil
}

type lmsAddCommand struct {
	Issuer       string `required:"" help:"The platform's issuer, exactly as its launches spell it." placeholder:"URL"`
	ClientID     string `required:"" name:"client-id" help:"The id under which this site is registered there." placeholder:"ID"`
	DeploymentID string `name:"deployment-id" help:"Without it, that of the first launch is taken." placeholder:"ID"`
	AuthURL      string `required:"" name:"auth-url" help:"Where it takes authentication requests." placeholder:"URL"`
	TokenURL     string `required:"" name:"token-url" help:"Where it issues access tokens." placeholder:"URL"`
	KeysURL      string `required:"" name:"jwks-url" help:"Where its public keys are." placeholder:"URL"`
	remoteFlags
}

func (c *lmsAddCommand) Run(ctx context.Context) error {
	wanted := lti.Registration{
		Issuer: c.Issuer, ClientID: c.ClientID, DeploymentID: c.DeploymentID, AuthURL: c.AuthURL, TokenURL: c.TokenURL, KeysURL: c.KeysURL,
	}
	var platform lms.Platform
	if err := c.call(ctx, http.MethodPost, "/lti/platforms", wanted, &platform); err != nil {
		return err
	}
	fmt.Println(platform.ID)
	return nil
}

func linkPath(slug string) string { return "/courses/" + url.PathEscape(slug) + "/lms" }

type lmsLinkCommand struct {
	Course   string `arg:"" help:"The course's slug."`
	Platform int64  `arg:"" help:"The platform's id."`
	Context  string `arg:"" help:"The course's id in the platform."`
	remoteFlags
}

func (c *lmsLinkCommand) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodPut, linkPath(c.Course), map[string]any{"platform": c.Platform, "context_id": c.Context}, &struct{}{})
}

type lmsRosterCommand struct {
	Course        string `arg:"" help:"The course's slug."`
	Preview       bool   `help:"Say what would change, and change nothing."`
	RemoveMissing bool   `help:"Take out the students whom the roster does not have."`
	remoteFlags
}

func (c *lmsRosterCommand) Run(ctx context.Context) error {
	var outcome course.RosterOutcome
	path := fmt.Sprintf("%s/roster?preview=%t&remove_missing=%t", linkPath(c.Course), c.Preview, c.RemoveMissing)
	if err := c.call(ctx, http.MethodPost, path, nil, &outcome); err != nil {
		return err
	}
	for _, change := range outcome.Changes {
		fmt.Println(printable(fmt.Sprintf("%-7s %s (%s)", change.Action, change.Name, change.DisplayName)))
	}
	fmt.Printf("New: %d. Changed: %d. Taken out: %d. Unchanged: %d.\n", outcome.Added, outcome.Changed, outcome.Removed, outcome.Unchanged)
	return nil
}

type lmsGradesCommand struct {
	Course string `arg:"" help:"The course's slug."`
	JSON   bool   `help:"Print the result as JSON, with each student."`
	remoteFlags
}

func (c *lmsGradesCommand) Run(ctx context.Context) error {
	var report lms.Report
	if err := c.call(ctx, http.MethodGet, linkPath(c.Course), nil, &report); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(report)
	}
	for _, one := range report.Homework {
		line := fmt.Sprintf("%s: %d sent, %d waiting, %d refused. %s", one.Slug, one.Sent, one.Waiting, one.Refused, one.Failure)
		fmt.Println(printable(strings.TrimSpace(line)))
	}
	return nil
}
