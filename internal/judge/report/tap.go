package report

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"podium/internal/model/spec"
)

// tapPoint matches a test of the outermost level. An indented one is a subtest, which its parent sums up.
var tapPoint = regexp.MustCompile(`^(not )?ok(?:\s+(\d+))?(?:\s+-)?(?:\s+(.*?))??(?:\s+#\s*(?i:(skip|todo)).*)?$`)

func readTAP(content []byte) (report Report, _ error) {
	const mostNotes = 4 << 10
	for text := range strings.Lines(string(content)) {
		text = strings.TrimRight(text, " \t\r\n")
		if strings.HasPrefix(text, "Bail out!") || len(report.Lines) > spec.MaxTests {
			report.Message = text
			break
		}
		last := len(report.Lines) - 1
		if point := tapPoint.FindStringSubmatch(text); point != nil {
			name := strings.NewReplacer(`\#`, "#", `\\`, `\`).Replace(point[3])
			line := Line{Name: cmp.Or(name, point[2], strconv.Itoa(last+2)), Status: Passed}
			if point[4] != "" {
				line.Status = Skipped
			} else if point[1] != "" {
				line.Status = Failed
			}
			report.Lines = append(report.Lines, line)
		} else if last >= 0 && report.Lines[last].Status == Failed && len(report.Lines[last].Message) < mostNotes && isTAPNote(text) {
			report.Lines[last].Message += strings.TrimPrefix(strings.TrimPrefix(text, "# "), "  ") + "\n"
		}
	}
	return report, nil
}

func isTAPNote(text string) bool {
	bare := strings.TrimSpace(text)
	return bare != "---" && bare != "..." && !strings.HasPrefix(bare, "# Subtest") && (strings.HasPrefix(text, "#") || bare != text)
}
