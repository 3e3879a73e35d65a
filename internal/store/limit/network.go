package limit

import "net/netip"

// Network returns what counts as one address: itself, or of IPv6 its /64, since each machine there
// makes up addresses of its own.
func Network(address string) string {
	if parsed, err := netip.ParseAddr(address); err == nil && parsed.Unmap().Is6() {
		return netip.PrefixFrom(parsed, 64).Masked().String()
	}
	return address
}
