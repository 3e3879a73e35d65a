package services

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/format/dockerfile"
	"podium/internal/model/spec"
)

var (
	// usualFolders are where authors keep what they deploy.
	usualFolders = []string{".", "src", "challenge", "chall", "chal", "app", "server", "service", "deploy", "deployment", "docker", "source"}
	composeNames = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
	buildNames   = []string{"Dockerfile", "dockerfile", "Containerfile"}
)

// fromLayout reads the image that the challenge names, or else what lies in the usual places.
func (r *reader) fromLayout() *spec.Service {
	f := r.file
	image, found := cmp.Or(f.Image, f.Extra.Image, f.Extra.DockerImage), ""
	if f.Image == "" {
		// A plug-in's image is one that its authors built by hand from what lies here.
		found = cmp.Or(r.find(usualFolders, composeNames, buildNames), r.findLone())
	} else {
		// ctfcli builds the Dockerfile of a folder that is named, whatever lies beside that.
		found = r.find([]string{image}, buildNames, composeNames)
	}
	if found == "" && strings.HasPrefix(image, ".") {
		r.BadValue(r.name, "image", image)
	}
	var c spec.Container
	var stage dockerfile.Stage
	switch {
	case slices.Contains(composeNames, path.Base(found)):
		return r.fromCompose(found)
	case found != "":
		stage = r.build(&c, path.Dir(found), buildSettings{Dockerfile: path.Base(found)})
	case image != "":
		c.Image = strings.TrimPrefix(strings.TrimPrefix(image, "registry://"), "library://")
	default:
		return nil
	}
	r.guessListener(&c, stage)
	return r.gather([]spec.Container{c})
}

// find returns the first file of some names in some folders beside the challenge's file, or "".
func (r *reader) find(folders []string, names ...[]string) string {
	for _, folder := range folders {
		for _, base := range slices.Concat(names...) {
			if name := path.Join(r.folder, folder, base); r.Tree.IsFile(name) {
				return name
			}
		}
	}
	return ""
}

// notDeployed matches the folders of what authors hand out, with its stand-in for a flag, and of their solutions.
var notDeployed = regexp.MustCompile(`(?i)dist|handout|public|attach|file|release|give|player|sol|exploit|write|health|test|build`)

// findLone is find for a folder of any other name, if only one holds such a file and is no challenge of its own.
func (r *reader) findLone() string {
	var found []string
	for _, folder := range r.Tree.List(r.folder) {
		name := r.find([]string{folder}, composeNames, buildNames)
		if name != "" && !notDeployed.MatchString(folder) && r.find([]string{folder}, []string{"challenge.yml", "challenge.yaml"}) == "" {
			found = append(found, name)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// jails holds the base images that need privileges, with the ports on which they listen.
var jails = map[string]int{"pwn.red/jail": 5000, "redpwn/jail": 5000, "gcr.io/kctf-docker/challenge": 1337}

func jailPort(stage dockerfile.Stage) int {
	repository, _, _ := strings.Cut(strings.Replace(stage.Base, "@", ":", 1), ":")
	return jails[repository]
}

var (
	portInCommand   = regexp.MustCompile(`(?i)(?:tcp4?-l(?:isten)?:|0\.0\.0\.0:|--port["', =]+)(\d{1,5})\b`)
	portInStatement = regexp.MustCompile(`(?i)\{\s*(?:ip|host|hostname)\s*\}+[ :](\d{1,5})\b`)
	tcpInStatement  = regexp.MustCompile(`(?i)\b(nc|ncat|netcat|ssh) +\S|\{\s*nc\s*\}`)
	httpInStatement = regexp.MustCompile(`(?i)https?://\{|\{\s*(link|url)\s*\}`)
)

// statedPort returns the port that the challenge's own file gives, or 0.
func (r *reader) statedPort() int {
	f := r.file
	if stated := cmp.Or(f.Port, f.Extra.Port, f.Extra.RedirectPort, f.Extra.InternalPort); stated != "" {
		return r.number(r.name, "port", stated)
	}
	return 0
}

// guessListener gives a container the port that is stated most firmly, if any is.
func (r *reader) guessListener(c *spec.Container, stage dockerfile.Stage) {
	numberIn := func(pattern *regexp.Regexp, text string) (port int) {
		if match := pattern.FindStringSubmatch(text); match != nil {
			port, _ = strconv.Atoi(match[1])
		}
		return port
	}
	told, exposed := numberIn(portInStatement, r.file.Description+"\n"+r.file.Connection), 0
	if slices.Contains(stage.Exposed, told) {
		exposed = told
	} else if len(stage.Exposed) > 0 {
		exposed = stage.Exposed[0]
	}
	variable, _ := strconv.Atoi(cmp.Or(stage.Env["JAIL_PORT"], stage.Env["PORT"]))
	if port := cmp.Or(r.statedPort(), exposed, variable, jailPort(stage), numberIn(portInCommand, stage.Starts), told); port != 0 {
		listen(c, spec.Listener{Port: port, Protocol: r.protocol(port)})
	}
}

// protocol returns the one that the challenge states, or else the one that its statement or its category suggests.
func (r *reader) protocol(port int) spec.Protocol {
	f := r.file
	text := f.Description + "\n" + f.Connection + "\n" + f.Extra.Format
	switch stated := strings.ToLower(cmp.Or(f.Protocol, f.Extra.RedirectType)); {
	case stated == "http" || stated == "https":
		return spec.HTTP
	case stated == "tcp" || stated == "direct" || stated == "ssh":
		return spec.TCP
	case stated != "":
		r.BadValue(r.name, "protocol", stated)
	case tcpInStatement.MatchString(text):
		return spec.TCP
	case httpInStatement.MatchString(text) || strings.HasPrefix(f.Connection, "http") || port == 80 || port == 8080 ||
		strings.HasPrefix(strings.ToLower(cmp.Or(f.Category, path.Base(path.Dir(r.folder)))), "web"):
		return spec.HTTP
	}
	return spec.TCP
}
