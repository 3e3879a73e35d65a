package fps

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

const (
	// maxTextBytes bounds an element other than a test. Statements hold their pictures inline.
	maxTextBytes = 16 << 20
	// maxElements bounds the elements of one item.
	maxElements = 4 * spec.MaxTests
)

type language struct{ id, file string }

var languages = map[string]language{
	"c": {"c", "main.c"}, "clang": {"c", "main.c"}, "c++": {"cpp", "main.cpp"}, "clang++": {"cpp", "main.cpp"},
	"java": {"java", "Main.java"}, "python": {"python3", "main.py"}, "python3": {"python3", "main.py"}, "go": {"go", "main.go"},
	"javascript": {"javascript", "main.js"}, "rust": {"rust", "main.rs"}, "kotlin": {"kotlin", "main.kt"},
	"c#": {"csharp", "main.cs"}, "pascal": {"pascal", "main.pas"}, "ruby": {"ruby", "main.rb"}, "php": {"php", "main.php"},
	"lua": {"lua", "main.lua"},
}

// units are in milliseconds and KiB.
var units = map[string]float64{"ms": 1, "s": 1000, "kb": 1, "mb": 1024}

var (
	markdownPart = regexp.MustCompile(`(?s)\[md\](.*?)(?:\[/md\]|$)`)
	// markdownWhole is how newer versions of HUSTOJ mark Markdown.
	markdownWhole = regexp.MustCompile(`(?s)^<(?:span|div) class=["']md[^>]*>(.*)</(?:span|div)>$`)
	codePart      = regexp.MustCompile(`(?s)\[code(?: lang=[\w+#]+)?\](.*?)\[/code\]`)
	sections      = []struct{ element, english, chinese string }{
		{"description", "", ""}, {"input", "Input", "输入格式"}, {"output", "Output", "输出格式"}, {"hint", "Hint", "提示"},
	}
)

// item is one problem while its elements arrive, in whatever order.
type item struct {
	*draft.Draft
	file     string
	elements int
	texts    map[string]string
	// data holds the inputs and outputs of "sample" and of "test", in the order of the file.
	data map[string][]datum
	// pictures gives the attachment for each address.
	pictures map[string]string
}

type datum struct {
	spec.Blob
	isInput bool
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return strings.ToLower(strings.TrimSpace(a.Value))
		}
	}
	return ""
}

func (it *item) read(element xml.StartElement, content io.Reader) {
	it.elements++
	if it.elements > maxElements {
		it.Fail(fault.TooLarge("too_many_tests", "The problem %s has more than the limit of %d elements.", it.Name(), maxElements))
		return
	}
	name := element.Name.Local
	if kind, role, _ := strings.Cut(name, "_"); (kind == "sample" || kind == "test") && (role == "input" || role == "output") {
		it.data[kind] = append(it.data[kind], datum{it.TestData(name, content), role == "input"})
		return
	}
	// An error of the stream comes again when the parser drains it.
	raw, _ := io.ReadAll(io.LimitReader(content, maxTextBytes+1))
	if len(raw) > maxTextBytes {
		it.Fail(fault.TooLarge("file_too_large", "The %s of the problem %s is past the limit of %d MiB.", name, it.Name(), maxTextBytes>>20))
	}
	if text := string(raw); strings.TrimSpace(text) != "" && !it.Failed() {
		it.readText(element, text)
	}
}

func (it *item) readText(element xml.StartElement, text string) {
	switch name := element.Name.Local; name {
	case "title":
		it.Title = strings.TrimSpace(html.UnescapeString(validText(text)))
	case "source":
		it.Source = strings.TrimSpace(validText(text))
	case "time_limit":
		it.Revision.Limits.TimeMS = it.Quantity(it.file, name, text, cmp.Or(units[attribute(element, "unit")], units["s"]))
	case "memory_limit":
		it.Revision.Limits.MemoryKB = it.Quantity(it.file, name, text, cmp.Or(units[attribute(element, "unit")], units["mb"]))
	case "description", "input", "output", "hint", "src":
		it.texts[name] = strings.TrimSpace(validText(text))
	case "base64":
		address := it.texts["src"]
		file, _, _ := strings.Cut(path.Base(address), "?")
		it.pictures[address] = it.AttachBase64(file, text)
	case "spj", "tpj":
		it.readChecker(element, text)
	case "solution":
		it.readSolution(attribute(element, "language"), text)
	case "prepend", "append", "template":
		it.readHarness(name, attribute(element, "language"), validText(text))
	case "interactor":
		it.Unsupported(name)
	case "url", "remote_oj", "remote_id":
	default:
		it.Warn("The element %s is left out.", name)
	}
}

func validText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}

func (it *item) program(languageName, source string) (program spec.Program, known bool) {
	l, known := languages[languageName]
	program.Files = []spec.File{{Name: cmp.Or(l.file, "main.txt"), Blob: it.Put([]byte(source))}}
	if l.id == "python3" && draft.IsPython2([]byte(source)) {
		program.Language = "python2"
	}
	return program, known
}

func (it *item) readChecker(element xml.StartElement, source string) {
	languageName := cmp.Or(attribute(element, "language"), "c++")
	program, known := it.program(languageName, source)
	if !known {
		it.Unsupported("spj: " + languageName)
	}
	it.Revision.Checker = spec.Checker{Convention: spec.HUSTOJ, Program: &program}
	// Exporters also put testlib checkers in spj, and those take their arguments in another order.
	if element.Name.Local == "tpj" || strings.Contains(source, "registerTestlibCmd") {
		it.Revision.Checker.Convention = spec.Testlib
	}
}

func (it *item) readSolution(languageName, source string) {
	program, known := it.program(languageName, source)
	solution := spec.Solution{
		Path:    fmt.Sprintf("solution-%d/%s", len(it.Solutions)+1, program.Files[0].Name),
		Program: program, Expected: "accepted", Permitted: draft.PassOr(),
	}
	if !known {
		solution.Skipped = "Podium has no language " + languageName
	}
	it.Solutions = append(it.Solutions, solution)
}

func (it *item) readHarness(element, languageName, code string) {
	l, known := languages[languageName]
	if !known {
		it.Warn("The %s code in %s is left out, since Podium has no such language.", element, languageName)
		return
	}
	it.EditHarness(l.id, func(h *spec.Harness) {
		*map[string]*string{"prepend": &h.Before, "append": &h.After, "template": &h.Starter}[element] = code
	})
}

func (it *item) finish(number int) (spec.Package, error) {
	it.Title = cmp.Or(it.Title, "Problem "+strconv.Itoa(number))
	it.Slug = it.Title
	// HUSTOJ rejects other indentation as a presentation error.
	if it.Revision.Checker.Program == nil {
		it.Revision.Checker.Spacing = spec.Indented
	}
	it.addTests("sample")
	samples := len(it.Revision.Tests)
	it.addTests("test")
	switch len(it.Revision.Tests) {
	case 0:
		it.Untested()
	case samples:
		it.Warn("The problem has no tests but its samples.")
	}
	it.writeStatement()
	for i := range it.Solutions {
		it.unwrap(&it.Solutions[i])
	}
	return it.Finish()
}

// unwrap deals with a solution that has the hidden code around it already, or predates that code.
func (it *item) unwrap(solution *spec.Solution) {
	file := &solution.Program.Files[0]
	for _, l := range languages {
		harness := it.Revision.Harness[l.id]
		if l.file != file.Name || harness.Before+harness.After == "" {
			continue
		}
		source := strings.TrimSpace(string(it.Stored(file.Blob)))
		source = strings.TrimSuffix(strings.TrimPrefix(source, strings.TrimSpace(harness.Before)), strings.TrimSpace(harness.After))
		file.Blob = it.Put([]byte(source))
		if strings.Contains(source, " main(") && strings.Contains(harness.Before+harness.After, " main(") {
			solution.Skipped = "it is a whole program, and the problem's hidden code has a main of its own"
		}
		return
	}
}

// addTests pairs the inputs and outputs of "sample" or "test" by position.
func (it *item) addTests(kind string) {
	var inputs, outputs, even, odd []spec.Blob
	alternates := kind == "test"
	for i, next := range it.data[kind] {
		if next.isInput {
			inputs = append(inputs, next.Blob)
		} else {
			outputs = append(outputs, next.Blob)
		}
		if i%2 == 0 {
			even, alternates = append(even, next.Blob), alternates && next.isInput
		} else {
			odd = append(odd, next.Blob)
		}
	}
	if len(inputs) != len(outputs) && alternates && len(even) == len(odd) {
		it.Warn("A test_input stands where a test_output belongs, and is taken as one.")
		inputs, outputs = even, odd
	}
	if len(inputs) == 0 && len(outputs) == 1 {
		inputs = []spec.Blob{it.Put(nil)}
	}
	if len(inputs) != len(outputs) {
		it.Fail(
			fault.Invalid("missing_file", "The problem %s has %d of %s but %d of %s. Each input needs its output.", it.Name(), len(inputs),
				kind+"_input", len(outputs), kind+"_output"),
		)
		return
	}
	for i := range inputs {
		if inputs[i].Size+outputs[i].Size > 0 {
			test := spec.Test{Name: kind + strconv.Itoa(i+1), Input: inputs[i], Answer: outputs[i], Sample: kind == "sample"}
			it.Revision.Tests = append(it.Revision.Tests, test)
		}
	}
}

func (it *item) writeStatement() {
	chinese := strings.ContainsFunc(it.texts["description"]+it.texts["input"], func(r rune) bool { return unicode.Is(unicode.Han, r) })
	var markdown strings.Builder
	for _, section := range sections {
		body, heading := it.markdown(it.texts[section.element]), section.english
		if chinese {
			heading = section.chinese
		}
		if body != "" && heading != "" {
			markdown.WriteString("## " + heading + "\n\n")
		}
		if body != "" {
			markdown.WriteString(body + "\n\n")
		}
	}
	tag := draft.UnknownLanguage
	if chinese {
		tag = "zh"
	}
	if markdown.Len() > 0 {
		it.Statement(tag).Markdown = markdown.String()
	}
}

// markdown converts HTML with HUSTOJ's [md] and [code] parts.
func (it *item) markdown(text string) string {
	text = markdownWhole.ReplaceAllString(text, "[md]$1")
	text = codePart.ReplaceAllStringFunc(text, func(part string) string {
		return "<pre>" + html.EscapeString(strings.Trim(codePart.FindStringSubmatch(part)[1], "\n")) + "</pre>"
	})
	var parts []string
	done := 0
	for _, span := range markdownPart.FindAllStringSubmatchIndex(text, -1) {
		own := text[span[2]:span[3]]
		for address, name := range it.pictures {
			own = strings.ReplaceAll(own, "]("+address, "]("+name)
		}
		parts, done = append(parts, it.HTML(text[done:span[0]], it.pictures), own+"\n"), span[1]
	}
	return strings.TrimSpace(strings.Join(append(parts, it.HTML(text[done:], it.pictures)), "\n"))
}
