package command

import (
	"fmt"
	"runtime"
)

// version is set by the Makefile, through the linker.
var version = "development"

func init() { register("version", "Say which build this is.", &versionCommand{}) }

type versionCommand struct{}

func (versionCommand) Run() error {
	fmt.Printf("podium %s (%s, %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
