package clics

import (
	"cmp"
	"strconv"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// currentJudgements returns the judgement that counts for each submission: the one marked current,
// or else the newest. A rejudge that never finished does not displace a verdict.
func currentJudgements(o *objects) map[scalar]numbered[judgementObject] {
	standing := func(j judgementObject) int {
		switch {
		case j.Current != nil:
			return 2
		case j.TypeID != "":
			return 1
		}
		return 0
	}
	current := map[scalar]numbered[judgementObject]{}
	for _, judgement := range o.judgements.list() {
		j := judgement.object
		if marked := cmp.Or(j.Current, j.Valid); marked != nil && !*marked {
			continue
		}
		best, found := current[j.SubmissionID]
		if !found || cmp.Or(standing(j)-standing(best.object), compareNumbers(judgement.id, best.id)) >= 0 {
			current[j.SubmissionID] = judgement
		}
	}
	return current
}

// compareNumbers compares two ids if both are numbers. Otherwise they tell nothing about age.
func compareNumbers(a, b scalar) int {
	x, errX := strconv.ParseUint(string(a), 10, 64)
	y, errY := strconv.ParseUint(string(b), 10, 64)
	if errX != nil || errY != nil {
		return 0
	}
	return cmp.Compare(x, y)
}

// knownTypes holds the ids that the specification lists, and Podium's own codes.
var knownTypes = map[spec.Verdict]string{
	spec.Accepted:     "AC APE",
	spec.WrongAnswer:  "WA PE EO IO NO",
	spec.TimeLimit:    "TLE WTL ILE TCO TWA TPE TEO TIO TNO",
	spec.MemoryLimit:  "MLE",
	spec.OutputLimit:  "OLE",
	spec.RuntimeError: "RTE RE SV IF RCO RWA RPE REO RIO RNO",
	spec.CompileError: "CE CTL",
	spec.SystemError:  "JE SE",
}

func knownVerdict(id scalar) spec.Verdict {
	for verdict, ids := range knownTypes {
		for known := range strings.FieldsSeq(ids) {
			if strings.EqualFold(known, string(id)) {
				return verdict
			}
		}
	}
	return spec.Unjudged
}

// verdicts translates judgement types, so that each solves and costs what the contest declared.
type verdicts struct {
	record   *Record
	declared map[scalar]numbered[judgementTypeObject]
	seen     map[scalar]translation
}

type translation struct {
	verdict spec.Verdict
	ignored bool
}

func (r *Record) newVerdicts(o *objects) *verdicts {
	declared := o.judgementTypes.items
	if costs := declared["CE"].object.Penalty; costs != nil && !score.TraitsOf(r.Settings.Rules).Points {
		r.Settings.CompileErrorCosts = *costs
	}
	return &verdicts{r, declared, map[scalar]translation{}}
}

func (v *verdicts) of(id scalar) (verdict spec.Verdict, ignored bool) {
	t, seen := v.seen[id]
	if !seen {
		t = v.translate(id)
		v.seen[id] = t
	}
	return t.verdict, t.ignored
}

func (v *verdicts) translate(id scalar) translation {
	declaration, isDeclared := v.declared[id]
	declared, settings := declaration.object, &v.record.Settings
	verdict := cmp.Or(knownVerdict(id), knownVerdict(declared.Simplified))
	if verdict == spec.Unjudged && !isDeclared {
		v.record.warn("the judgement type %q is not declared, and is read as a rejection that costs", id)
	}
	switch solved := declared.Solved; {
	case solved != nil && *solved:
		return translation{verdict: spec.Accepted}
	case verdict == spec.Unjudged, verdict == spec.Accepted && solved != nil:
		verdict = spec.WrongAnswer
	}
	if verdict == spec.Accepted || verdict == spec.SystemError || score.TraitsOf(settings.Rules).Points || declared.Penalty == nil {
		return translation{verdict: verdict}
	}
	costs := score.Costs(&settings.Options, verdict)
	if *declared.Penalty && !costs {
		verdict = spec.WrongAnswer
	}
	return translation{verdict, costs && !*declared.Penalty}
}
