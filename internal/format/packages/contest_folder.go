package packages

import (
	"cmp"
	"slices"
	"time"

	"podium/internal/format/clics"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// searchListed reads the problems that a contest's folder lists, in the list's order. It returns the names in the folder
// that it has dealt with, and the list's file, which is "" if that names no package here.
func (f *finder) searchListed(t *tree.Tree) (taken []string, file string, err error) {
	list, file, err := clics.ReadProblemList(t)
	var missing []string
	for i := 0; i < len(list) && err == nil; i++ {
		listed, before := list[i], len(f.problems)
		switch folder := cmp.Or(listed.ID, listed.Label); {
		case slices.Contains(taken, folder) || !spec.ValidFileName(folder):
		case t.IsDir(folder):
			taken, err = append(taken, folder), f.search(t.Sub(folder))
		case t.IsDir("problems/" + folder):
			taken, err = append(taken, folder, "problems"), f.search(t.Sub("problems/"+folder))
		case t.IsFile(folder + ".zip"):
			taken, err = append(taken, folder), t.VisitZip(folder+".zip", f.search)
		default:
			missing = append(missing, folder)
		}
		if len(f.problems) == before+1 {
			applyListing(&f.problems[before], listed, file)
		}
	}
	if len(taken) == 0 {
		return nil, "", err
	}
	for _, folder := range missing {
		f.unsupported = append(f.unsupported, fault.Invalid("package_not_found", "%s lists %s, which is not beside it.", file, folder))
	}
	return taken, file, err
}

// applyListing lets a package's own time limit stand, as DOMjudge and BAPCtools do.
func applyListing(p *spec.Package, listed clics.Listed, file string) {
	p.Label, p.Color = listed.Label, cmp.Or(listed.Color, p.Color)
	own, stated := &p.Revision.Limits.TimeMS, listed.TimeLimit.Round(time.Millisecond).Milliseconds()
	switch {
	case stated <= 0 || stated == *own || !p.Revision.Kind.Traits().TakesProgram():
	case *own == 0:
		*own = stated
	default:
		p.Warnings = append(
			p.Warnings,
			locale.Say("%s gives a time limit of %d ms. The package's own %d ms is used.", file, stated, *own).String(),
		)
	}
}

func markUnlisted(problems []spec.Package, file string) {
	for i := range problems {
		problems[i].Unlisted = true
		problems[i].Warnings = append(
			problems[i].Warnings,
			locale.Say("%s does not list this problem, so as a task it is held back.", file).String(),
		)
	}
}
