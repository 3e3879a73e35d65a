package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The helper's own view.
const (
	// vaultDir has mode 0 on a read-only file system: only a capability opens it.
	vaultDir = "/vault"
	hostDir  = vaultDir + "/host"
	procDir  = vaultDir + "/proc"
	// frameDir is the writable side of jailDir, for making mount points.
	frameDir = vaultDir + "/frame"
	jailDir  = "/jail"
)

// maxFiles bounds the files and folders of a run.
const maxFiles = 8192

// jail is the file system that programs see.
type jail struct {
	host int
	uid  int
	// bound are the last run's mounts outside /tmp. A submission's tests all have the same, and
	// unmounting is slow, so they stay until a run wants others.
	bound []binding
	// underTmp is the part of the setup that lies in /tmp, which each run's own /tmp covers.
	underTmp setup
	// work is the current run's WorkDir.
	work int
}

// binding identifies a mount by its source's inode, which cannot be reused while it is bound.
type binding struct {
	inside        string
	device, inode uint64
}

func buildJail(config setup) (*jail, error) {
	if err := pivot(); err != nil {
		return nil, err
	}
	host, err := unix.Open(hostDir, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("opening the host's tree: %w", err)
	}
	j := &jail{host: host, uid: config.UID}
	outside := func(path string) bool { return !inScratch(path) }
	j.underTmp.Visible = slices.DeleteFunc(slices.Clone(config.Visible), outside)
	j.underTmp.Hidden = slices.DeleteFunc(slices.Clone(config.Hidden), outside)
	if err := j.furnish(slices.DeleteFunc(config.Visible, inScratch), slices.DeleteFunc(config.Hidden, inScratch)); err != nil {
		return nil, err
	}
	for _, device := range []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"} {
		if err := j.bind(Mount{device, device}); err != nil {
			return nil, err
		}
	}
	for name, target := range map[string]string{
		"fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2", "shm": "/tmp",
	} {
		if err := os.Symlink(target, frameDir+"/dev/"+name); err != nil {
			return nil, err
		}
	}
	return j, os.Symlink(WorkDir, frameDir+WorkLink)
}

// pivot gives the helper its own root, with an empty jail in it.
func pivot() error {
	// Any folder that is sure to exist will do: pivoting takes the mount away from it again.
	const staging = "/proc"
	const inert = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
	steps := []func() error{
		func() error { return mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") },
		func() error { return mount("tmpfs", staging, "tmpfs", inert, "mode=755,size=64k") },
		func() error { return makeFolders(staging, hostDir, procDir, frameDir, jailDir) },
		func() error { return os.NewSyscallError("pivot_root", unix.PivotRoot(staging, staging+hostDir)) },
		func() error { return os.Chdir("/") },
		func() error { return mount("proc", procDir, "proc", inert, "") },
		func() error { return mount("tmpfs", frameDir, "tmpfs", inert, "mode=755,size=1m") },
		func() error { return makeFolders(frameDir, "/proc", "/tmp") },
		func() error { return mount(frameDir, jailDir, "", unix.MS_BIND, "") },
		func() error { return mount("proc", jailDir+"/proc", "proc", inert, "hidepid=ptraceable") },
		func() error { return makeReadOnly(jailDir, unix.AT_RECURSIVE) },
		func() error { return makeReadOnly(hostDir, unix.AT_RECURSIVE) },
		func() error { return os.Chmod(vaultDir, 0) },
		func() error { return makeReadOnly("/", 0) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mounting %s on %s: %w", source, target, err)
	}
	return nil
}

func makeReadOnly(path string, flags uint) error {
	attributes := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}
	return os.NewSyscallError("mount_setattr", unix.MountSetattr(unix.AT_FDCWD, path, flags, attributes))
}

func makeFolders(root string, paths ...string) error {
	for _, path := range paths {
		if err := os.MkdirAll(root+path, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// openHost opens a path as the host would resolve it, but on a read-only mount, so that a program
// cannot open the file again for writing through /proc.
func (j *jail) openHost(path string, flags uint64) (int, error) {
	how := &unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT}
	for {
		fd, err := unix.Openat2(j.host, path, how)
		if err == nil {
			return fd, nil
		}
		// EAGAIN says that something was renamed or mounted during the look-up.
		if !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
			return -1, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

func (j *jail) furnish(visible, hidden []string) error {
	for _, path := range visible {
		if err := j.show(path); err != nil {
			return fmt.Errorf("showing %s: %w", path, err)
		}
	}
	for _, path := range hidden {
		if err := j.hide(path); err != nil {
			return fmt.Errorf("hiding %s: %w", path, err)
		}
	}
	return nil
}

func (j *jail) show(path string) error {
	if target, err := os.Readlink(hostDir + path); err == nil {
		return errors.Join(os.MkdirAll(filepath.Dir(writable(path)), 0o755), os.Symlink(target, writable(path)))
	}
	return j.bind(Mount{path, path})
}

func (j *jail) hide(path string) error {
	if info, err := os.Stat(jailDir + path); err == nil && !info.IsDir() {
		return mount(hostDir+"/dev/null", jailDir+path, "", unix.MS_BIND, "")
	}
	return mount("tmpfs", jailDir+path, "tmpfs", unix.MS_RDONLY, "mode=0,size=4k")
}

// bind mounts a path of the host in the jail. The mount inherits being read-only.
func (j *jail) bind(m Mount) error {
	source, err := j.openHost(m.Host, unix.O_PATH)
	if err != nil {
		return err
	}
	defer unix.Close(source)
	var info unix.Stat_t
	if err := unix.Fstat(source, &info); err != nil {
		return err
	}
	point := writable(m.Inside)
	if info.Mode&unix.S_IFMT == unix.S_IFDIR {
		err = os.MkdirAll(point, 0o755)
	} else if err = os.MkdirAll(filepath.Dir(point), 0o755); err == nil {
		err = unix.Mknod(point, unix.S_IFREG|0o644, 0)
	}
	if err != nil {
		return fmt.Errorf("making the mount point %s: %w", m.Inside, err)
	}
	tree, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_EMPTY_PATH|unix.AT_RECURSIVE)
	if err == nil {
		defer unix.Close(tree)
		err = unix.MoveMount(tree, "", unix.AT_FDCWD, jailDir+m.Inside, unix.MOVE_MOUNT_F_EMPTY_PATH)
	}
	if err != nil {
		return fmt.Errorf("binding %s: %w", m.Host, err)
	}
	return nil
}

func inScratch(inside string) bool { return strings.HasPrefix(inside, "/tmp/") }

// writable returns where the helper can create what programs see at a path.
func writable(inside string) string {
	if inScratch(inside) {
		return jailDir + inside
	}
	return frameDir + inside
}

// prepare gives a run its /tmp and its mounts.
func (j *jail) prepare(message request) (err error) {
	// One page more than the limit tells a run that passed it from one that just met it.
	page := int64(os.Getpagesize())
	size := message.Limits.Disk + page
	copied := make([]*os.File, len(message.Copies))
	for i, wanted := range message.Copies {
		source, err := j.openHost(wanted.Host, unix.O_RDONLY)
		if err != nil {
			return err
		}
		copied[i] = os.NewFile(uintptr(source), wanted.Host)
		defer copied[i].Close()
		info, err := copied[i].Stat()
		if err != nil {
			return err
		}
		size += (info.Size() + page - 1) / page * page
	}
	options := fmt.Sprintf("mode=1777,size=%d,nr_inodes=%d", size, maxFiles)
	if err := mount("tmpfs", jailDir+"/tmp", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, options); err != nil {
		return err
	}
	if err := j.makeWorkDir(message.Seed); err != nil {
		return err
	}
	for i, wanted := range message.Copies {
		if err := j.copyIn(copied[i], filepath.Join(jailDir+WorkDir, wanted.Inside)); err != nil {
			return fmt.Errorf("copying %s: %w", wanted.Host, err)
		}
	}
	if j.work, err = unix.Open(jailDir+WorkDir, unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err != nil {
		return err
	}
	return errors.Join(j.furnish(j.underTmp.Visible, j.underTmp.Hidden), j.rebind(message.Mounts))
}

func (j *jail) makeWorkDir(seed string) error {
	const dir = jailDir + WorkDir
	if seed == "" {
		return errors.Join(os.Mkdir(dir, 0o755), j.handOver(dir))
	}
	if err := os.CopyFS(dir, os.DirFS(hostDir+seed)); err != nil {
		return err
	}
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, j.handOver(path))
	})
}

// copyIn runs in the helper, so the copy's pages are not charged to the run.
func (j *jail) copyIn(source io.Reader, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Close(), j.handOver(path))
}

func (j *jail) handOver(path string) error {
	if j.uid == 0 {
		return nil
	}
	return os.Lchown(path, j.uid, j.uid)
}

// rebind makes the jail hold exactly the given mounts.
func (j *jail) rebind(mounts []Mount) error {
	wanted := make([]binding, len(mounts))
	for i, m := range mounts {
		source, err := j.openHost(m.Host, unix.O_RDONLY)
		if err != nil {
			return err
		}
		info, err := warm(source)
		closeAll(source)
		if err != nil {
			return fmt.Errorf("reading %s: %w", m.Host, err)
		}
		wanted[i] = binding{inside: m.Inside, device: info.Dev, inode: info.Ino}
	}
	var kept []binding
	for _, old := range j.bound {
		if slices.Contains(wanted, old) {
			kept = append(kept, old)
		} else if err := errors.Join(unix.Unmount(jailDir+old.inside, unix.MNT_DETACH), os.Remove(frameDir+old.inside)); err != nil {
			return fmt.Errorf("unmounting %s: %w", old.inside, err)
		}
	}
	j.bound = kept
	for i, m := range mounts {
		if slices.Contains(kept, wanted[i]) {
			continue
		}
		if err := j.bind(m); err != nil {
			return err
		}
		if !inScratch(m.Inside) {
			j.bound = append(j.bound, wanted[i])
		}
	}
	return nil
}

// warm brings a regular file into the page cache, or the run that reads it first would be charged
// for those pages.
func warm(fd int) (info unix.Stat_t, err error) {
	if err := unix.Fstat(fd, &info); err != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
		return info, err
	}
	const negligible = 64 << 10
	if info.Size <= negligible {
		return info, nil
	}
	null, err := unix.Open(jailDir+"/dev/null", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return info, err
	}
	defer unix.Close(null)
	for offset := int64(0); offset < info.Size; {
		sent, err := unix.Sendfile(null, fd, &offset, 1<<30)
		if !errors.Is(err, unix.EINTR) && sent <= 0 {
			return info, err
		}
	}
	return info, nil
}

// full reports whether the run has used up its /tmp.
func (j *jail) full() bool {
	var usage unix.Statfs_t
	return unix.Fstatfs(j.work, &usage) == nil && (usage.Bfree == 0 || usage.Ffree == 0)
}

// release drops the run's /tmp. Its files last for as long as the caller holds them open.
func (j *jail) release() error {
	closeAll(j.work)
	return os.NewSyscallError("umount", unix.Unmount(jailDir+"/tmp", unix.MNT_DETACH))
}
