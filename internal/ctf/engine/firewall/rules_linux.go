package firewall

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/ownimage"
)

func init() {
	if !ownimage.Plays(Role) {
		return
	}
	all, err := netip.ParsePrefix(os.Args[len(os.Args)-1])
	if err == nil {
		err = apply(all)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// The places of the two addresses in an IPv4 header.
const (
	source      = 12
	destination = 16
)

type rule = []expr.Any

var (
	accept = rule{&expr.Verdict{Kind: expr.VerdictAccept}}
	drop   = rule{&expr.Verdict{Kind: expr.VerdictDrop}}
	// isReply matches what goes against the direction in which its connection was begun.
	isReply = rule{&expr.Ct{Key: expr.CtKeyDIRECTION, Register: 1}, &expr.Cmp{Op: expr.CmpOpEq, Register: 1, Data: []byte{1}}}
)

// apply replaces the range's table in one transaction. Accepting in it only leaves the word to the host's other tables.
func apply(all netip.Prefix) error {
	conn, err := nftables.New()
	if err != nil {
		return err
	}
	table := &nftables.Table{Family: nftables.TableFamilyIPv4, Name: "podium_" + strings.NewReplacer(".", "_", "/", "_").Replace(all.String())}
	conn.DelTable(conn.AddTable(table))
	conn.AddTable(table)
	chain := func(name string, hook *nftables.ChainHook, own ...rule) {
		added := conn.AddChain(&nftables.Chain{
			Table: table, Name: name, Type: nftables.ChainTypeFilter, Hooknum: hook, Priority: nftables.ChainPriorityFilter,
		})
		first := []rule{slices.Concat(isReply, accept), slices.Concat(within(source, all, expr.CmpOpNeq), accept)}
		for _, one := range slices.Concat(first, own, []rule{drop}) {
			conn.AddRule(&nftables.Rule{Table: table, Chain: added, Exprs: one})
		}
	}
	chain("input", nftables.ChainHookInput, nameLookups(all)...)
	chain("forward", nftables.ChainHookForward, forwarding(all)...)
	return conn.Flush()
}

// nameLookups lets the open half ask any name server, since a host's own often has a private address.
func nameLookups(all netip.Prefix) (rules []rule) {
	for _, protocol := range []byte{unix.IPPROTO_UDP, unix.IPPROTO_TCP} {
		rules = append(rules, slices.Concat(within(source, openHalf(all), expr.CmpOpEq), rule{
			&expr.Meta{Key: expr.MetaKeyL4PROTO, Register: 1}, &expr.Cmp{Op: expr.CmpOpEq, Register: 1, Data: []byte{protocol}},
			&expr.Payload{DestRegister: 1, Base: expr.PayloadBaseTransportHeader, Offset: 2, Len: 2},
			&expr.Cmp{Op: expr.CmpOpEq, Register: 1, Data: []byte{0, 53}},
		}, accept))
	}
	return rules
}

func forwarding(all netip.Prefix) (rules []rule) {
	// What stays on one bridge may come by here too. A rule cannot compare two addresses with each other, so there is a
	// pair for each bit of a block's number, and what differs in none stays within its block.
	inRange := within(destination, all, expr.CmpOpEq)
	for place := all.Bits(); place < BlockBits; place++ {
		bit, none := binary.BigEndian.AppendUint32(nil, 1<<(31-place)), make([]byte, 4)
		rules = append(rules,
			slices.Concat(inRange, masked(source, bit, expr.CmpOpEq, bit), masked(destination, bit, expr.CmpOpEq, none), drop),
			slices.Concat(inRange, masked(source, bit, expr.CmpOpEq, none), masked(destination, bit, expr.CmpOpEq, bit), drop))
	}
	rules = append(append(rules, slices.Concat(inRange, accept)), nameLookups(all)...)
	for _, private := range engine.PrivateRanges {
		rules = append(rules, slices.Concat(within(destination, private, expr.CmpOpEq), drop))
	}
	return append(rules, slices.Concat(within(source, openHalf(all), expr.CmpOpEq), accept))
}

func within(field uint32, prefix netip.Prefix, op expr.CmpOp) rule {
	return masked(field, net.CIDRMask(prefix.Bits(), 32), op, prefix.Addr().AsSlice())
}

func masked(field uint32, mask []byte, op expr.CmpOp, value []byte) rule {
	return rule{
		&expr.Payload{DestRegister: 1, Base: expr.PayloadBaseNetworkHeader, Offset: field, Len: 4},
		&expr.Bitwise{SourceRegister: 1, DestRegister: 1, Len: 4, Mask: mask, Xor: make([]byte, 4)},
		&expr.Cmp{Op: op, Register: 1, Data: value},
	}
}
