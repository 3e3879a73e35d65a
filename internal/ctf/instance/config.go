package instance

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/docker"
	"podium/internal/ctf/engine/kubernetes"
	"podium/internal/text/fault"
)

// Config is what an operator decides about services. Its tags make the flags, and its zero value runs none.
type Config struct {
	Containers          string `help:"The engine that runs challenges: unix:///PATH or tcp://HOST:PORT?certs=DIR for Docker or Podman, or kubernetes://NAMESPACE/KUBECONFIG." placeholder:"URL"`
	InstanceHost        string `help:"The name or address at which players reach challenges. It must not be the site's own. The default is 127.0.0.1." placeholder:"HOST"`
	InstanceProbeHost   string `help:"Where this server reaches challenges. The default is the host of Docker or Podman, or for Kubernetes --instance-host." placeholder:"HOST"`
	InstancePorts       string `help:"The ports that challenges are given. The default is 30000-32767." placeholder:"FROM-TO"`
	InstanceRange       string `help:"The private addresses from which Docker or Podman gives each instance a network. The default is 10.209.0.0/16." placeholder:"CIDR"`
	InstanceOwnFirewall bool   `help:"Do not set the firewall of Docker's or Podman's host, since you keep instances apart yourself."`
	MaxInstances        int    `help:"How many instances of teams run at once. Further teams wait their turn. The default is 200." placeholder:"N"`
	ImageBuilder        string `help:"The Docker or Podman that builds images for Kubernetes." and:"builder" placeholder:"URL"`
	ImageRepository     string `help:"Where it pushes them, as [USER:PASSWORD@]HOST/PATH." and:"builder" placeholder:"NAME"`
}

// Deployment is an engine, with where its instances are reached.
type Deployment struct {
	Engine engine.Engine
	// Host is for players, and ProbeHost for this server.
	Host, ProbeHost     string
	FirstPort, LastPort int
	most                int
	// unguarded says that nothing of Podium's keeps instances apart.
	unguarded bool
}

var hostPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

// Open returns nil where no engine is named. It asks nothing of the engine, so a site starts while that is away.
func (c Config) Open() (*Deployment, error) {
	if c.Containers == "" {
		return nil, nil
	}
	d := &Deployment{Host: plainHost(cmp.Or(c.InstanceHost, "127.0.0.1")), most: cmp.Or(c.MaxInstances, 200)}
	ports := cmp.Or(c.InstancePorts, "30000-32767")
	_, _ = fmt.Sscanf(ports, "%d-%d", &d.FirstPort, &d.LastPort) // What it cannot read stays 0.
	addresses, _ := netip.ParsePrefix(cmp.Or(c.InstanceRange, "10.209.0.0/16"))
	address, err := url.Parse(c.Containers)
	switch {
	case err != nil || address.Opaque != "":
		return nil, fault.Invalid("invalid_engine", "--containers must be a URL, such as unix:///var/run/docker.sock.")
	case !hostPattern.MatchString(cmp.Or(strings.ToLower(c.InstanceHost), d.Host)):
		return nil, fault.Invalid("invalid_instance_host", "--instance-host must be a host name or an IPv4 address, without a scheme or a port.")
	case d.FirstPort < 1 || d.LastPort < d.FirstPort || d.LastPort > 65535 || d.most < 1:
		return nil, fault.Invalid("invalid_instance_ports", "Write --instance-ports like 30000-32767, and --max-instances as 1 or more.")
	case !addresses.Addr().Is4() || !addresses.Addr().IsPrivate() || addresses != addresses.Masked() || addresses.Bits() < 14 ||
		addresses.Bits() > 24:
		return nil, fault.Invalid("invalid_instance_range", "--instance-range must be private addresses from a /14 to a /24, like 10.209.0.0/16.")
	}
	if address.Scheme == "kubernetes" {
		d.ProbeHost = cmp.Or(c.InstanceProbeHost, d.Host)
		d.Engine, err = c.openCluster(address)
		return d, err
	}
	// What players are to reach at loopback is published only there.
	bind, local := "", "127.0.0.1"
	if given, err := netip.ParseAddr(d.Host); err == nil && given.IsLoopback() {
		local = d.Host
	}
	if isLoopback(d.Host) {
		bind = local
	}
	d.ProbeHost, d.unguarded = cmp.Or(c.InstanceProbeHost, address.Hostname(), local), c.InstanceOwnFirewall
	d.Engine, err = docker.Open(address, docker.Options{Range: addresses, Bind: bind, OwnFirewall: c.InstanceOwnFirewall})
	return d, err
}

func (c Config) openCluster(address *url.URL) (*kubernetes.Engine, error) {
	if c.ImageBuilder == "" {
		return kubernetes.Open(address, nil)
	}
	at, err := url.Parse(c.ImageBuilder)
	repository, repositoryErr := url.Parse("//" + c.ImageRepository)
	if err != nil || repositoryErr != nil || len(repository.Path) < 2 {
		return nil, fault.Invalid("invalid_engine",
			"Write --image-builder as a URL, and --image-repository like registry.example.org/challenges.")
	}
	builder, err := docker.Open(at, docker.Options{})
	if err != nil {
		return nil, err
	}
	return kubernetes.Open(address, &kubernetes.Builder{Engine: builder, Repository: repository})
}

// RefuseAsSiteHost refuses a name of the site, with or without a port, under which challenges are served too. Cookies
// ignore ports, so a player who had taken over a challenge would get the session of everyone who opens it.
func (c Config) RefuseAsSiteHost(host string) error {
	if c.Containers == "" || c.InstanceHost == "" || plainHost(host) != plainHost(c.InstanceHost) || isLoopback(plainHost(host)) {
		return nil
	}
	return fault.Forbidden("instance_host_is_site",
		"Challenges are served at %s, so the site cannot be. Give --instance-host a name of its own.", c.InstanceHost)
}

func plainHost(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}
