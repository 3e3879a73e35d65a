package hydro

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

// stockCheckers stand in for the testlib checkers that Hydro has by name. The two that testlib gives only
// as examples of points are not among them.
var stockCheckers = map[string]spec.Checker{
	"wcmp": byTokens(), "ncmp": byTokens(), "icmp": byTokens(), "hcmp": byTokens(),
	"casewcmp": byTokens(), "casencmp": byTokens(), "caseicmp": byTokens(),
	"yesno":  {Convention: spec.Tokens, Tokens: spec.TokenOptions{IgnoreCase: true}},
	"nyesno": {Convention: spec.Tokens, Tokens: spec.TokenOptions{IgnoreCase: true}},
	"uncmp":  {Convention: spec.Tokens, Tokens: spec.TokenOptions{AnyOrder: true}},
	"lcmp":   byLines(spec.Words), "fcmp": byLines(spec.Verbatim),
	"acmp": within(1.5e-6, false), "rcmp": within(1.5e-6, false), "rncmp": within(1.5e-5, false),
	"rcmp4": within(1e-4, true), "rcmp6": within(1e-6, true), "rcmp9": within(1e-9, true), "dcmp": within(1e-6, true),
}

func byTokens() spec.Checker { return spec.Checker{Convention: spec.Tokens} }

func byLines(spacing spec.Spacing) spec.Checker {
	return spec.Checker{Convention: spec.Lines, Spacing: spacing}
}

func within(tolerance float64, orRelative bool) spec.Checker {
	checker := byTokens()
	// testlib adds this much, so that a difference of just the tolerance passes despite rounding.
	checker.Tokens.AbsoluteTolerance = new(tolerance + 1e-15)
	if orRelative {
		checker.Tokens.RelativeTolerance = checker.Tokens.AbsoluteTolerance
	}
	return checker
}

// ownScoring finds, by checker_type, a way of scoring that only Hydro has.
var ownScoring = map[string]struct {
	name    string
	pattern *regexp.Regexp
}{
	"testlib": {"score(…), status(…)", regexp.MustCompile(`"\s*(score|status)\((%|\d)`)},
	"kattis":  {"score.txt", regexp.MustCompile(`score\.txt`)},
}

func (r *reader) readChecker() {
	switch kind, name := r.config.CheckerType, r.config.Checker.File; {
	case r.Revision.Interactor != nil:
		r.refuseOwnScoring("testlib", r.Revision.Interactor.Program)
	case kind == "" || kind == "default":
		r.Revision.Checker = byLines(spec.Indented)
	case kind == "strict":
		r.Revision.Checker = byLines(spec.Strict)
	case kind != "testlib" && kind != "kattis" && kind != "hustoj":
		r.Unsupported("checker_type: " + kind)
	case name == "":
		r.BadValue(r.configFile, "checker", name)
	case !strings.Contains(name, ".") && !r.Tree.IsFile(path.Join(r.data, name)):
		var known bool
		if r.Revision.Checker, known = stockCheckers[name]; !known {
			r.Unsupported("checker: " + name)
		}
	default:
		r.Revision.Checker = spec.Checker{Convention: spec.Convention(kind), Program: new(r.program(r.config.Checker))}
		r.refuseOwnScoring(kind, *r.Revision.Checker.Program)
	}
}

func (r *reader) refuseOwnScoring(kind string, program spec.Program) {
	if way, found := ownScoring[kind]; found && r.Mentions(program, way.pattern) {
		r.Unsupported(way.name)
	}
}

func (r *reader) program(of source) spec.Program {
	program := r.Program(path.Join(r.data, of.File))
	extras := r.config.JudgeFiles
	if r.Tree.IsFile(path.Join(r.data, "testlib.h")) {
		extras = append(slices.Clone(extras), "testlib.h")
	}
	for _, name := range extras {
		r.AddFile(&program, path.Join(r.data, name))
	}
	return program
}
