// Package dockerfile reads what Podium needs to know of a Dockerfile: what it starts from, what it copies and where
// it listens. It takes a known list of instructions and options, and refuses the rest by name. It builds nothing.
package dockerfile

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

const maxBytes = 1 << 20

// File is a Dockerfile that may be built.
type File struct {
	// Bases are the images that it takes from elsewhere.
	Bases []string
	// Sources are the paths and patterns that it copies from its folder, where "." is all of that.
	Sources []string
	// NeedsBuildKit says that Docker's older builder lacks something that it uses.
	NeedsBuildKit bool
	// Stage is the one that becomes the image.
	Stage
}

// Stage is what follows one FROM.
type Stage struct {
	// Base is the image at the root of it.
	Base    string
	Exposed []int
	Env     map[string]string
	// Starts holds the text of its CMD and ENTRYPOINT.
	Starts string
}

// options holds each known instruction, with the options that it may have.
var options = map[string][]string{
	"FROM":        {"platform"},
	"RUN":         {"mount", "network"},
	"COPY":        {"from", "chown", "chmod", "link"},
	"ADD":         {"chown", "chmod", "link", "checksum"},
	"HEALTHCHECK": {"interval", "timeout", "start-period", "start-interval", "retries"},

	"CMD": nil, "ENTRYPOINT": nil, "ENV": nil, "ARG": nil, "EXPOSE": nil, "USER": nil, "WORKDIR": nil, "VOLUME": nil, "LABEL": nil,
	"MAINTAINER": nil, "SHELL": nil, "STOPSIGNAL": nil,
}

var (
	// foreignDirective would have another program read the file, or the same one read it otherwise.
	foreignDirective = regexp.MustCompile(`(?im)^[ \t]*#[ \t]*(escape[ \t]*=|syntax[ \t]*=[ \t]*\S+)`)
	ownSyntax        = regexp.MustCompile(`=[ \t]*(docker\.io/)?docker/dockerfile(:[\w.-]+)?$`)
	hereDocument     = regexp.MustCompile(`^\d*<<-?["']?([A-Za-z_]\w*)["']?$`)
	harmlessMount    = regexp.MustCompile(`^type=(cache|tmpfs)(,(target|dst|id|sharing|mode|uid|gid|size)=[\w./-]+)*$`)
)

type parser struct {
	File
	name   string
	lines  []string
	stages map[string]Stage
	// current is the name of the stage that is being read.
	current string
}

// Parse reads the text of the named file. The image is its stage of the target's name, or without one its last.
func Parse(name, text, target string) (File, error) {
	for _, directive := range foreignDirective.FindAllStringSubmatch(text, -1) {
		if !ownSyntax.MatchString(directive[1]) {
			return File{}, refuse(name, "# "+directive[1])
		}
	}
	p := &parser{name: name, lines: strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n"), stages: map[string]Stage{}}
	for words := p.next(); words != nil; words = p.next() {
		if err := p.instruction(strings.ToUpper(words[0]), words[1:]); err != nil {
			return File{}, err
		}
	}
	p.stages[p.current] = p.Stage
	if target != "" {
		p.Stage = p.stages[strings.ToLower(target)]
	}
	if p.Base == "" {
		return File{}, fault.Invalid("invalid_dockerfile", "%s has no FROM for the image that is to be built.", name)
	}
	return p.File, nil
}

// InContext is Parse for a file in a tar.
func InContext(context io.Reader, name, target string) (File, error) {
	var text []byte
	// Of two files with one name, an engine unpacks the later over the earlier.
	for archive := tar.NewReader(context); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return Parse(name, string(text), target)
		}
		if err == nil && (header.Typeflag != tar.TypeReg || !fs.ValidPath(header.Name) || header.Name == name && header.Size > maxBytes) {
			return File{}, refuse(name, header.Name)
		}
		if err == nil && header.Name == name {
			text, err = io.ReadAll(archive)
		}
		if err != nil {
			return File{}, err
		}
	}
}

func refuse(name, what string) error {
	return fault.Invalid("setting_refused", "%s uses %s, which a service may not.", name, what)
}

// next returns the words of the next instruction, or nil at the end.
func (p *parser) next() []string {
	var joined strings.Builder
	for len(p.lines) > 0 {
		line := strings.TrimRight(p.lines[0], " \t\r")
		p.lines = p.lines[1:]
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		line, continues := strings.CutSuffix(line, `\`)
		joined.WriteString(line)
		if !continues {
			break
		}
	}
	if words := strings.Fields(joined.String()); len(words) > 0 {
		return words
	}
	return nil
}

func (p *parser) instruction(verb string, words []string) error {
	known, found := options[verb]
	if !found {
		return refuse(p.name, verb)
	}
	var from string
	for ; len(words) > 0 && strings.HasPrefix(words[0], "--") && known != nil; words = words[1:] {
		option, value, _ := strings.Cut(words[0][2:], "=")
		if !slices.Contains(known, option) || option == "mount" && !harmlessMount.MatchString(value) || option == "network" && value != "none" {
			return refuse(p.name, verb+" "+words[0])
		}
		p.NeedsBuildKit = p.NeedsBuildKit || slices.Contains([]string{"chmod", "link", "checksum", "mount", "network"}, option)
		if option == "from" {
			from = value
		}
	}
	if len(words) == 0 {
		return nil
	}
	switch verb {
	case "FROM":
		return p.begin(words)
	case "RUN":
		return p.skipDocuments(words)
	case "COPY", "ADD":
		if from != "" {
			return p.takeFrom(from)
		}
		p.copy(words)
		return p.skipDocuments(words)
	}
	p.describe(verb, words)
	return nil
}

func (p *parser) begin(words []string) error {
	p.stages[p.current] = p.Stage
	earlier, found := p.stages[strings.ToLower(words[0])]
	p.Stage = Stage{Base: words[0], Env: map[string]string{}}
	if found {
		p.Base, p.Exposed, p.Starts = earlier.Base, slices.Clone(earlier.Exposed), earlier.Starts
		maps.Copy(p.Env, earlier.Env)
	}
	p.current = ""
	if len(words) == 3 {
		p.current = strings.ToLower(words[2])
	}
	return p.takeFrom(words[0])
}

// imageName leaves out one that depends on a variable.
var imageName = regexp.MustCompile(`^\w[\w.:/@-]*$`)

func (p *parser) takeFrom(image string) error {
	if spec.IsHostImage(image) {
		return refuse(p.name, image)
	}
	_, isStage := p.stages[strings.ToLower(image)]
	_, notNumber := strconv.Atoi(image)
	if !isStage && notNumber != nil && image != "scratch" && imageName.MatchString(image) && !slices.Contains(p.Bases, image) {
		p.Bases = append(p.Bases, image)
	}
	return nil
}

func (p *parser) copy(words []string) {
	var quoted []string
	if json.Unmarshal([]byte(strings.Join(words, " ")), &quoted) == nil && len(quoted) > 0 {
		words = quoted
	}
	for _, source := range words[:len(words)-1] {
		switch {
		case strings.Contains(source, "://") || strings.HasPrefix(source, "<<"):
		case strings.ContainsAny(source, `$"'\`):
			p.Sources = append(p.Sources, ".")
		default:
			p.Sources = append(p.Sources, path.Join(".", path.Clean("/"+source)))
		}
	}
}

// skipDocuments passes over the text of here-documents. A builder that does not know them would read it as instructions,
// and must then fail at the word that ends it.
func (p *parser) skipDocuments(words []string) error {
	for _, word := range words {
		match := hereDocument.FindStringSubmatch(word)
		if match == nil {
			continue
		}
		end := slices.IndexFunc(p.lines, func(line string) bool { return strings.TrimSpace(line) == match[1] })
		if _, isInstruction := options[strings.ToUpper(match[1])]; end < 0 || isInstruction {
			return refuse(p.name, word)
		}
		p.lines, p.NeedsBuildKit = p.lines[end+1:], true
	}
	return nil
}

func (p *parser) describe(verb string, words []string) {
	switch {
	case verb == "CMD" || verb == "ENTRYPOINT":
		p.Starts += " " + strings.Join(words, " ")
	case verb == "EXPOSE":
		for _, word := range words {
			word = os.Expand(strings.TrimSuffix(word, "/tcp"), func(name string) string { return p.Env[name] })
			if port, err := strconv.Atoi(word); err == nil && !slices.Contains(p.Exposed, port) {
				p.Exposed = append(p.Exposed, port)
			}
		}
	case verb != "ENV" && verb != "ARG" || p.Env == nil:
	case len(words) == 2 && !strings.Contains(words[0], "="):
		p.Env[words[0]] = strings.Trim(words[1], `"'`)
	default:
		for _, word := range words {
			if name, value, assigns := strings.Cut(word, "="); assigns {
				p.Env[name] = strings.Trim(value, `"'`)
			}
		}
	}
}
