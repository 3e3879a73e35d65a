package ctfcli

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"podium/internal/format/tree"
	"podium/internal/store/blob"
)

type files = map[string]string

const plain = "name: a\nflags: ['flag{a}']\n"

// readFolder reads a challenge as it lies and as a sync uploads it, which must give the same.
func readFolder(t *testing.T, into *blob.Dir, contents files) Challenge {
	t.Helper()
	folder := fstest.MapFS{}
	for name, content := range contents {
		folder["web/a/"+name] = &fstest.MapFile{Data: []byte(content), Mode: map[bool]fs.FileMode{true: 0o755}[strings.HasSuffix(name, ".sh")]}
	}
	whole, err := tree.FromFS(folder, "")
	var packed bytes.Buffer
	if err == nil {
		err = Pack(whole, &packed)
	}
	if err != nil {
		t.Fatal(err)
	}
	uploaded, err := tree.FromFile(bytes.NewReader(packed.Bytes()), int64(packed.Len()), "", tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	first, err := ReadTree(whole, into)
	second, secondErr := ReadTree(uploaded, into)
	if err != nil || secondErr != nil || len(first.Challenges) != 1 || !reflect.DeepEqual(first, second) {
		t.Fatalf("%v:\n%+v, %v\n%+v, %v", contents, first, err, second, secondErr)
	}
	return first.Challenges[0]
}

var storedContext = regexp.MustCompile(`"context":\{.*?\},|"`)

func serviceOf(c Challenge) string {
	text, _ := json.Marshal(c.Revision.Challenge.Service)
	return storedContext.ReplaceAllString(string(text), "")
}

func TestServicesAreFoundWhereAuthorsKeepThem(t *testing.T) {
	t.Parallel()
	const built = "build:{dockerfile:Dockerfile},"
	for want, contents := range map[string]files{
		"null": {"challenge.yml": plain + "image: null", "dist/Dockerfile": "FROM a\nEXPOSE 1"},
		"{image:ghcr.io/a/b:1,port:81,protocol:http,health_path:/up}": {
			"challenge.yml": plain + "image: registry://ghcr.io/a/b:1\nport: 81\nprotocol: https\nhealthcheck: /up",
		},
		"{" + built + "port:5000,protocol:tcp,privileged:true,flag_built_in:true}": {
			"challenge.yml": plain + "protocol: tcp", "flag.txt": "flag{a}\n",
			"Dockerfile": "\ufeffFROM ubuntu AS app\r\nEXPOSE 9\r\nCOPY flag.txt \\\r\n # why\r\n /\r\n" +
				"from pwn.red/jail:0.4\r\nCOPY --from=app / /srv\r\n",
		},
		"{" + built + "port:2222,protocol:tcp,per_team:true}": {
			"challenge.yml":  plain + "type: kubectf\ndescription: ssh a@b",
			"src/Dockerfile": "FROM a\nARG P=2222\nEXPOSE $P/tcp\nRUN <<EOF\nnot an instruction\nEOF",
		},
		"{" + built + "port:1024,protocol:tcp}": {
			"challenge.yml": plain + "category: pwn\nimage: ./box", "box/Dockerfile": "FROM a\nCMD socat TCP-LISTEN:1024,fork EXEC:/a",
			"box/compose.yaml": "services: {a: {build: ., volumes: ['.:/a']}}",
		},
		"{" + built + "port:3000,protocol:http}": {
			"challenge.yml": plain, "backend/Dockerfile": "FROM a\nENV PORT 3000", "solution/Dockerfile": "FROM a\nEXPOSE 1",
		},
		"{image:a:latest,port:8000,protocol:http,per_team:true}": {
			"challenge.yml": plain + "type: container\nextra: {image: 'a:latest', port: 8000}",
		},
		"{name:web," + built + "port:80,protocol:http,env:{A:1,B:$2,C:three,D:four,FLAG:${FLAG}},command:[run,a b],memory_mb:1024,cpus:0.5," +
			"others:[{name:db,aliases:[data],image:mariadb:11,capabilities:[SYS_NICE]}],per_team:true}": {
			"challenge.yml": "name: a\nflags: ['[TEAM_HASH]']", "Dockerfile": "FROM a", ".env": "# note\nTAG='11'\n", "web.env": `D="four"`,
			"docker-compose.yml": `
version: "3"
services:
  db: {image: "mariadb:${TAG}", container_name: data, volumes: ["data:/var/lib/mysql"],
    ports: ["127.0.0.1:3306:3306"], cap_add: [cap_sys_nice]}
  web:
    build: {context: .}
    ports: [{target: 80, published: 8000}]
    env_file: web.env
    environment: [A=1, B=$$2, "C=${C:-three}", FLAG]
    command: run "a b"
    depends_on: [db]
    deploy: {resources: {limits: {memory: 1g, cpus: 0.5}}}
volumes: {data: }`,
		},
	} {
		if c := readFolder(t, store(t), contents); serviceOf(c) != want || len(c.Warnings) > 0 {
			t.Errorf("\n got %s, %q\nwant %s", serviceOf(c), c.Warnings, want)
		}
	}
}

func TestAFileOfRCDSIsRead(t *testing.T) {
	t.Parallel()
	c := readFolder(t, store(t), files{"flag.txt": "flag{a}\r\n", "app/Dockerfile": "FROM a", "out/a.zip": "", "challenge.yaml": `
name: A
flag: {file: flag.txt}
visible: false
provide: [{file: out/a.zip, as: handout.zip}]
containers:
  cache: {image: redis, ports: [6379], resources: {limits: {memory: 64Mi, cpu: 100m}}}
  web: {build: app, ports: [80, 22], environment: {N: 1}, securityContext: {privileged: true}}
expose: {web: [{target: 80, http: a}, {target: 22, tcp: 31000}]}`})
	got := fmt.Sprint(c.Category, " ", c.Hidden, c.Revision.Challenge.Flags, c.Points.Initial > 0, " ", c.Attachments[0].Name,
		c.Warnings, serviceOf(c))
	want := "web true [{flag{a} false false}] true handout.zip[]{name:web,build:{dockerfile:Dockerfile},port:80,protocol:http," +
		"more_ports:[{port:22,protocol:tcp}],env:{N:1},privileged:true,others:[{name:cache,image:redis,memory_mb:64,cpus:0.1}]}"
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestWhatIsNotKnownIsRefusedByName(t *testing.T) {
	t.Parallel()
	compose := func(settings string) files {
		return files{"compose.yaml": "services: {a: {image: b, ports: [80], " + settings + "}}"}
	}
	for name, contents := range map[string]files{
		"mounts /var/run/docker.sock":  compose("volumes: ['/var/run/docker.sock:/s']"),
		"mounts ./flag":                compose("volumes: ['./flag:/flag:ro']"),
		"mounts data":                  compose("volumes: [{type: bind, source: data, target: /d}]"),
		"a.devices, a.network_mode, a": compose("network_mode: host, pid: host, devices: [/dev/kvm]"),
		"label:disable":                compose("security_opt: ['label:disable']"),
		"env_file: /etc/passwd":        compose("env_file: /etc/passwd"),
		"53/udp":                       {"compose.yaml": "services: {a: {image: b, ports: ['53:53/udp']}}"},
		"include":                      {"compose.yaml": "include: [other.yaml]"},
		"volumes.v.driver_opts":        {"compose.yaml": "volumes: {v: {driver_opts: {device: /, o: bind}}}"},
		"share the volume vv":          {"compose.yaml": "services: {a: {image: b, volumes: ['vv:/a']}, c: {image: b, volumes: ['vv:/a']}}"},
		"build.network":                {"compose.yaml": "services: {a: {build: {network: host}}}"},
		"RUN --network=host":           {"Dockerfile": "FROM a\nRUN \\\n --network=host id"},
		"RUN --mount=type=ssh":         {"Dockerfile": "FROM a\nRUN --mount=type=ssh id"},
		"ONBUILD":                      {"Dockerfile": "FROM a\nONBUILD RUN id"},
		"dir:/var/lib":                 {"Dockerfile": "FROM dir:/var/lib"},
		"syntax=other/reader":          {"Dockerfile": "# syntax=other/reader\nFROM a"},
		"Add port:":                    {"Dockerfile": "FROM a"},
		"main.k8s":                     {"challenge.yml": plain + "containers: {main: {image: a, k8s: {hostNetwork: true}}}"},
		"service.mounts":               {"challenge.yml": plain + "image: a\nport: 1\nservice: {mounts: /}"},
	} {
		all := files{"challenge.yml": plain}
		maps.Copy(all, contents)
		c := readFolder(t, store(t), all)
		if c.Revision.Challenge.Service != nil || c.ServiceRefusal == nil || !strings.Contains(fmt.Sprint(c.Warnings), name) {
			t.Errorf("%s: got %s, %q", name, serviceOf(c), c.Warnings)
		}
	}
}

func TestAnImageIsBuiltFromOnlyWhatItCopies(t *testing.T) {
	t.Parallel()
	into := store(t)
	c := readFolder(t, into, files{
		"challenge.yml": plain, "Dockerfile": "FROM a\nEXPOSE 1\nCOPY ./site/ *.sh lost /\nCOPY [\"/a b\", \"/\"]", ".dockerignore": "**/*.log",
		"site/.well-known/a": "", "site/debug.log": "", "run.sh": "", "a b": "", "solve/solve.py": "",
	})
	stored, err := into.Open(c.Revision.Challenge.Service.Build.Context.Hash)
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	var got []string
	archive := tar.NewReader(stored)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		got = append(got, fmt.Sprintf("%s %o", header.Name, header.Mode))
	}
	if fmt.Sprint(got) != "[Dockerfile 644 a b 644 run.sh 755 site/.well-known/a 644]" ||
		!strings.Contains(fmt.Sprint(c.Warnings), "copies lost") {
		t.Errorf("got %q, %q", got, c.Warnings)
	}
}
