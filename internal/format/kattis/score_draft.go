package kattis

import (
	"cmp"
	"path"
	"slices"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
)

// draftScoring is a group's "scoring" in 2023-07-draft. Until August 2024 its score was that of each
// test, and from then on that of the group, under the same version name.
type draftScoring struct {
	Score, Aggregation string
	// MaxScore is only in the earlier form, and the other two only in the later.
	MaxScore        string        `yaml:"max_score"`
	RequirePass     draft.Strings `yaml:"require_pass"`
	RequirePassDash draft.Strings `yaml:"require-pass"`
}

func (g *group) usesDraftScoring() bool {
	return g.Scoring != nil || slices.ContainsFunc(g.groups, (*group).usesDraftScoring)
}

// scoreDraft puts the groups of a draft package into the terms of 2025-09, and scores those.
func (r *reader) scoreDraft(root *group) {
	at := slices.IndexFunc(root.groups, func(g *group) bool { return g.name == "secret" })
	if at < 0 {
		return
	}
	secret := root.groups[at]
	groups := secret.groups
	if len(groups) == 0 {
		groups = []*group{secret}
	}
	for _, g := range append([]*group{secret}, secret.groups...) {
		g.Scoring, g.file = cmp.Or(g.Scoring, &draftScoring{}), cmp.Or(g.file, configFile)
		g.MaxScore, g.Aggregation = g.Scoring.Score, g.Scoring.Aggregation
		g.RequirePass = slices.Concat(g.Scoring.RequirePass, g.Scoring.RequirePassDash)
		if g != secret && slices.ContainsFunc(g.groups, (*group).usesDraftScoring) {
			r.Unsupported("scoring (data/" + g.name + "/*)")
		}
	}
	secret.Aggregation = cmp.Or(secret.Aggregation, "sum")
	total := spec.FullScore
	if len(secret.groups) > 0 && secret.MaxScore != "" && secret.MaxScore != unbounded {
		total = r.Points(secret.file, "score", secret.MaxScore)
	}
	r.settleDraftScores(groups, total)
	r.score(root)
}

// settleDraftScores gives each group its highest score. The two forms differ only in a group that sums.
func (r *reader) settleDraftScores(groups []*group, total spec.Score) {
	var ofGroups, ofTests spec.Score
	var unstated []*group
	perTest := map[*group]spec.Score{}
	var earlier, later bool
	for _, g := range groups {
		earlier = earlier || g.Scoring.MaxScore != ""
		later = later || g.Aggregation == "pass-fail" || len(g.RequirePass) > 0 || path.Base(g.file) == groupFile
		if g.MaxScore == "" {
			unstated = append(unstated, g)
		} else if g.MaxScore != unbounded {
			stated := r.Points(g.file, "score", g.MaxScore)
			perTest[g] = stated
			if g.Aggregation == "sum" {
				perTest[g] *= spec.Score(len(g.allTests()))
			}
			ofGroups, ofTests = ofGroups+stated, ofTests+perTest[g]
		}
	}
	switch {
	case earlier || !later && ofTests == total:
		for g, score := range perTest {
			g.MaxScore = score.String()
		}
		ofGroups = ofTests
	case !later && ofGroups != total && ofGroups != ofTests:
		r.Warn("In this draft of the format, a score may be that of a group or of each of its tests. It is read as the group's.")
	}
	for i, g := range unstated {
		g.MaxScore = spec.Share(max(0, total-ofGroups), i, len(unstated), 1).String()
	}
}
