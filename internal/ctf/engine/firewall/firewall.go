// Package firewall keeps the containers on a Docker or Podman host in their places.
//
// Neither engine can do that alone: a network with a published port also reaches its host and the world. So every
// instance's network is one block of a range that belongs to Podium, and one table of nftables on the engine's host
// drops what such a block may not begin: anything to the host, anything to another block, and anything further, unless
// the block lies in the upper half of the range and the address is public. Replies always pass. The rules do not
// change as instances come and go, and a container cannot leave its block, having neither NET_ADMIN nor NET_RAW.
//
// Podium may run on another machine and without privileges, so it sets the table through the engine, by running its own
// program for a moment in a container on the host's network.
package firewall

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
)

const (
	// Role is the name under which the program sets the rules, for the range in its one argument.
	Role = "firewall"
	// Edition is raised whenever the rules change, so that engines build the helper's image anew.
	Edition = "1"
	// BlockBits is the length of a block's prefix, which leaves room for a gateway and 13 containers.
	BlockBits = 28
)

// openHalf returns the part of a range whose blocks may use the internet.
func openHalf(all netip.Prefix) netip.Prefix {
	return netip.PrefixFrom(offset(all.Addr(), 1<<(31-all.Bits())), all.Bits()+1)
}

// Blocks returns, in a random order, the blocks of a range that may use the internet, or those that may not.
func Blocks(all netip.Prefix, internet bool) (blocks []netip.Prefix) {
	first := all.Addr()
	if internet {
		first = openHalf(all).Addr()
	}
	for _, number := range rand.Perm(1 << (BlockBits - all.Bits() - 1)) {
		blocks = append(blocks, netip.PrefixFrom(offset(first, number<<(32-BlockBits)), BlockBits))
	}
	return blocks
}

// Member returns the address of a block's container of that index. The gateway comes before the first.
func Member(block netip.Prefix, index int) netip.Addr { return offset(block.Addr(), 2+index) }

func offset(from netip.Addr, by int) netip.Addr {
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, binary.BigEndian.Uint32(from.AsSlice())+uint32(by))))
}
