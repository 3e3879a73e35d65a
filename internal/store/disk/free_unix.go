//go:build unix

package disk

import "golang.org/x/sys/unix"

func free(folder string) (int64, error) {
	var usage unix.Statfs_t
	err := unix.Statfs(folder, &usage)
	return int64(usage.Bavail * uint64(usage.Bsize)), err
}
