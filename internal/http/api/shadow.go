package api

import (
	"podium/internal/format/clics"
	"podium/internal/hall/shadow"
	"podium/internal/http/route"
)

func init() {
	const path = "/contests/{contest}/shadow"
	subject(func(a *api) {
		handle(a, "GET "+path, route.Observer, "Compare a contest with the one that it shadows",
			func(c *route.Call, _ *nothing) (shadow.Report, error) { return a.Shadows.Report(c, c.Seat.Contest) })
		handleBody(a, "PUT "+path, route.Judge, "Make a contest's times, teams and submissions follow another system's",
			func(c *route.Call, origin shadow.Origin) (wantedSources, error) {
				wanted, err := a.Shadows.Follow(c, c.Seat, origin)
				return wantedSources{orEmpty(wanted)}, err
			}, bodyLimit(16<<20), valueLimit(600_000))
		handleBody(a, "POST "+path+"/sources", route.Judge, "Have one of that system's submissions judged here",
			func(c *route.Call, source shadow.Source) (sourceReply, error) {
				trouble, err := a.Shadows.Take(c, c.Seat, source)
				return sourceReply{trouble}, err
			}, bodyLimit(2*clics.MaxSourceBytes))
	})
}

type wantedSources struct {
	Wanted []string `json:"wanted" doc:"The ids of the submissions whose sources have not come, or were refused."`
}

type sourceReply struct {
	Trouble string `json:"trouble,omitempty" doc:"Why it is not judged."`
}
