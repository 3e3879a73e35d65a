package judge

import (
	"strings"

	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// stockMessages are those that a program of CMS's asks for by a word.
var stockMessages = map[string]locale.Phrase{
	"translate:success": locale.Say("The output is right."),
	"translate:partial": locale.Say("The output is partly right."),
	"translate:wrong":   locale.Say("The output is not right."),
}

// interpretCMS reads a share from standard output. The first line of standard error is for the entrant.
func interpretCMS(said reply) (ruling, error) {
	if said.exitCode != 0 {
		return ruling{}, noRuling(exitedWith(said.exitCode))
	}
	printed, _, _ := strings.Cut(said.left[standardOutput], "\n")
	outcome, valid := parseNumber([]byte(strings.TrimSpace(printed)))
	if !valid {
		return ruling{}, noRuling(locale.Say("The program printed %q, and not a number.", printed))
	}
	message, rest, _ := strings.Cut(said.stderr, "\n")
	message = strings.TrimSpace(message)
	if stock, known := stockMessages[message]; known {
		message = stock.String()
	}
	result := partly(max(outcome, 0), strings.TrimSpace(message+"\n"+rest))
	result.entrantMessage, result.outcome = message, &outcome
	return result, nil
}

// againstThreshold rules anew on a test whose checker has measured something, where less is better.
func (r ruling) againstThreshold(threshold float64) ruling {
	if r.outcome == nil {
		return r
	}
	r.verdict, r.share = spec.WrongAnswer, 0
	if *r.outcome > 0 && *r.outcome <= threshold {
		r.verdict, r.share = spec.Accepted, 1
	}
	return r
}
