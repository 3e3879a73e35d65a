package route

import (
	"net/netip"
	"slices"
	"strings"
)

// Address returns the IP address that the request came from. X-Forwarded-For is believed only as far
// back as the site's trusted proxies wrote it.
func (c *Call) Address() string {
	peer, _ := netip.ParseAddrPort(c.Request.RemoteAddr)
	client := peer.Addr().Unmap()
	if !c.isProxy(client) {
		return client.String()
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(c.Request.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		earlier, err := netip.ParseAddr(hop)
		// Some load balancers add the port.
		if withPort, portErr := netip.ParseAddrPort(hop); portErr == nil {
			earlier, err = withPort.Addr(), nil
		}
		if err != nil || !c.isProxy(client) {
			break
		}
		client = earlier.Unmap().WithZone("")
	}
	return client.String()
}

func (c *Call) isProxy(address netip.Addr) bool {
	return slices.ContainsFunc(c.site.Config.TrustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(address) })
}
