//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// watchCommand makes this program run another, and log its peak memory and CPU
// time. The provider is the CLI's child, so nothing else can ask the system for those.
const watchCommand = "watch"

// A watcher is a script that stands in for the provider, and its log.
type watcher struct{ script, log string }

func newWatcher(dir, provider string) (watcher, error) {
	w := watcher{script: filepath.Join(dir, testbed.Program), log: filepath.Join(dir, "usage")}
	self, err := os.Executable()
	quote := message.ShellQuote
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s %s \"$@\"\n", quote(self), watchCommand, quote(w.log), quote(provider))
	return w, errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(w.script, []byte(script), 0o755))
}

// usage is what the provider's processes took: the largest one's memory, and the CPU
// time of them all.
type usage struct{ megabytes, cpuSeconds float64 }

func (w watcher) usageDuring(work func() error) (total usage, _ error) {
	if err := errors.Join(os.WriteFile(w.log, nil, 0o644), work()); err != nil {
		return total, err
	}
	log, err := os.ReadFile(w.log)
	for line := range strings.Lines(string(log)) {
		var bytes, seconds float64
		_, parseErr := fmt.Sscan(line, &bytes, &seconds)
		total, err = usage{max(total.megabytes, bytes/1e6), total.cpuSeconds + seconds}, errors.Join(err, parseErr)
	}
	if total.megabytes == 0 {
		err = errors.Join(err, errors.New("no provider ran to its end"))
	}
	return total, err
}

func watch(log string, command []string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	file, err := os.OpenFile(log, os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, peak, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return errors.Join(err, file.Close())
}
