package suite

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// DefaultEnvironment is given to the suites that name none.
const DefaultEnvironment = "default"

// systemJars are where Debian keeps JUnit, for a suite that brings none.
var systemJars = map[spec.Framework][]string{
	spec.JUnit4: {"junit4", "hamcrest"},
	spec.JUnit5: {
		"junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "junit-platform-commons", "junit-platform-engine",
		"junit-platform-launcher", "opentest4j", "apiguardian-api", "univocity-parsers",
	},
}

// Toolbox is what a judge has installed.
type Toolbox struct {
	// programs holds the first tool of each language, by the language's id.
	programs     map[string]string
	bins         []string
	environments map[string]string
	// pytest returns the Python that has pytest for a suite that names no environment, or "".
	pytest func() string
}

// NewToolbox takes the first tool of each installed language, and the folders of dependencies by their names.
func NewToolbox(programs map[string]string, bins []string, environments map[string]string) (*Toolbox, error) {
	t := &Toolbox{programs: programs, bins: bins, environments: map[string]string{}}
	for name, dir := range environments {
		if err := spec.CheckEnvironmentName(name); err != nil {
			return nil, err
		}
		absolute, err := filepath.Abs(dir)
		if info, missing := os.Stat(absolute); err != nil || missing != nil || !info.IsDir() {
			return nil, fault.Invalid("invalid_environment", "The environment %s is to be %s, which is not a folder.", name, dir)
		}
		t.environments[name] = absolute
	}
	t.pytest = sync.OnceValue(t.findPytest)
	return t, nil
}

// findPytest also tries the system's Python, since a version manager's does not see the system's packages.
func (t *Toolbox) findPytest() string {
	environment := t.environmentOf("")
	for _, python := range []string{t.python(environment), "/usr/bin/python3"} {
		probe := exec.Command(python, "-s", "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pytest'))")
		probe.Dir, probe.Env = "/", t.variables(environment)
		if probe.Run() == nil {
			return python
		}
	}
	return ""
}

// Abilities names, in order, the spec.Suite.Equipment that is here.
func (t *Toolbox) Abilities() (abilities []string) {
	has := map[string]bool{"make": exists("/usr/bin/make"), spec.Pytest.Traits().Library: t.pytest() != ""}
	for framework := range systemJars {
		has[framework.Traits().Library] = exists(t.jars(framework, t.environmentOf(""), nil)[0])
	}
	for id := range t.programs {
		has[id] = true
	}
	for tool, installed := range has {
		if installed {
			abilities = append(abilities, spec.ToolAbility(tool))
		}
	}
	for name := range t.environments {
		abilities = append(abilities, spec.EnvironmentAbility(name))
	}
	slices.Sort(abilities)
	return abilities
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (t *Toolbox) environmentOf(name string) string {
	return t.environments[cmp.Or(name, DefaultEnvironment)]
}

func (t *Toolbox) python(environment string) string {
	if own := filepath.Join(environment, "bin", "python3"); environment != "" && exists(own) {
		return own
	}
	return t.programs["python3"]
}

func jarsIn(environment string) (jars []string) {
	if environment == "" {
		return nil
	}
	entries, _ := os.ReadDir(environment) // A folder that has gone has no jars.
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jar" {
			jars = append(jars, filepath.Join(environment, entry.Name()))
		}
	}
	return jars
}

// jars returns the class path: the project's own, the environment's and, if JUnit is not among them, the system's first.
func (t *Toolbox) jars(framework spec.Framework, environment string, own []string) []string {
	jars := slices.Concat(own, jarsIn(environment))
	if slices.ContainsFunc(jars, spec.IsJUnitJar) {
		return jars
	}
	var system []string
	for _, name := range systemJars[framework] {
		system = append(system, "/usr/share/java/"+name+".jar")
	}
	return append(system, jars...)
}

// variables tell each language's tools of the environment, whatever kind of folder it is.
func (t *Toolbox) variables(environment string) []string {
	bins := slices.Concat(t.bins, []string{"/usr/local/bin", "/usr/bin", "/bin"})
	variables := []string{
		"HOME=/tmp", "LANG=C.UTF-8", "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1", "NO_COLOR=1",
		"UBSAN_OPTIONS=halt_on_error=1", "ASAN_OPTIONS=print_legend=0",
	}
	if environment != "" {
		bins = slices.Insert(bins, 0, environment+"/bin")
		for _, variable := range []string{
			"ENVIRONMENT=%s", "PYTHONPATH=%s", "CLASSPATH=.:%s/*", "NODE_PATH=%s/node_modules", "CPATH=%s/include", "LIBRARY_PATH=%s/lib",
			"LD_LIBRARY_PATH=%s/lib",
		} {
			variables = append(variables, fmt.Sprintf(variable, environment))
		}
	}
	return append(variables, "PATH="+strings.Join(bins, ":"))
}
