package sandbox

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// auditArch holds the supported processors. Both are little-endian and pass clone's flags first.
var auditArch = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

// deniedCalls would leave state behind for a later run, reach other processes, or open up parts of
// the kernel that no solution needs.
var deniedCalls = []uint32{
	unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT,
	unix.SYS_FSOPEN, unix.SYS_FSCONFIG, unix.SYS_FSMOUNT, unix.SYS_FSPICK, unix.SYS_MOUNT_SETATTR,
	unix.SYS_STATMOUNT, unix.SYS_LISTMOUNT, unix.SYS_UNSHARE, unix.SYS_SETNS,
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD, unix.SYS_KCMP,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG, unix.SYS_FANOTIFY_INIT,
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
	unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER,
	unix.SYS_SHMGET, unix.SYS_SEMGET, unix.SYS_MSGGET, unix.SYS_MQ_OPEN,
	unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_NAME_TO_HANDLE_AT,
	// A descriptor in flight would keep a pipe open after its last process has died.
	unix.SYS_SENDMSG, unix.SYS_SENDMMSG,
}

const namespaceFlags = unix.CLONE_NEWNS | unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
	unix.CLONE_NEWUTS | unix.CLONE_NEWIPC | unix.CLONE_NEWCGROUP

// filter says how a seccomp filter differs from the usual one.
type filter struct{ degraded, mayTrace bool }

// tracingRequests let a process stop another of its run and read its registers. None of them writes to it, or makes the
// helper a tracer. 12 is PTRACE_GETREGS, which only x86 has.
var tracingRequests = []uint32{unix.PTRACE_ATTACH, unix.PTRACE_DETACH, unix.PTRACE_CONT, unix.PTRACE_GETREGSET, 12}

func filterProgram(rules filter) []bpf.Instruction {
	// Offsets into struct seccomp_data.
	number := bpf.LoadAbsolute{Off: 0, Size: 4}
	arch := bpf.LoadAbsolute{Off: 4, Size: 4}
	firstArgument := bpf.LoadAbsolute{Off: 16, Size: 4}
	allow := bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	deny := bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	kill := bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS}

	// Another ABI numbers its calls differently, and would slip past every rule below.
	const x32Bit = 0x4000_0000
	program := []bpf.Instruction{
		arch, bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch[runtime.GOARCH], SkipTrue: 1}, kill,
		number, bpf.JumpIf{Cond: bpf.JumpGreaterOrEqual, Val: x32Bit, SkipFalse: 1}, kill,
	}
	// Every path through a rule returns, so the next rule still finds the call's number loaded.
	on := func(call uint32, rule ...bpf.Instruction) {
		program = append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: call, SkipFalse: uint8(len(rule))})
		program = append(program, rule...)
	}
	if rules.mayTrace {
		rule := []bpf.Instruction{firstArgument}
		for i, request := range tracingRequests {
			rule = append(rule, bpf.JumpIf{Cond: bpf.JumpEqual, Val: request, SkipTrue: uint8(len(tracingRequests) - i)})
		}
		on(unix.SYS_PTRACE, append(rule, deny, allow)...)
	}
	for _, call := range deniedCalls {
		on(call, deny)
	}
	if rules.degraded {
		// Sampling cannot see memory that no process has mapped.
		on(unix.SYS_MEMFD_CREATE, deny)
		on(unix.SYS_MEMFD_SECRET, deny)
	}
	on(unix.SYS_CLONE, firstArgument, bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: namespaceFlags, SkipFalse: 1}, deny, allow)
	on(unix.SYS_PRLIMIT64, firstArgument, bpf.JumpIf{Cond: bpf.JumpEqual, Val: 0, SkipTrue: 1}, deny, allow)
	// The network namespace confines these families. It does not confine AF_VSOCK.
	for _, call := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR} {
		on(call, firstArgument,
			bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.AF_UNIX, SkipTrue: 3},
			bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.AF_INET, SkipTrue: 2},
			bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.AF_INET6, SkipTrue: 1},
			deny, allow)
	}
	return append(program, allow)
}

// installFilter applies the filter to the calling thread and all that it forks.
func installFilter(rules filter) error {
	assembled, err := bpf.Assemble(filterProgram(rules))
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(assembled))
	for i, raw := range assembled {
		filter[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("installing the seccomp filter: %w", errno)
	}
	return nil
}
