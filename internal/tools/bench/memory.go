//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// watchCommand makes this program run another, and log its peak memory. The
// provider is the CLI's child, so nothing else can ask the system for that.
const watchCommand = "watch"

// A watcher is a script that stands in for the provider, and its log.
type watcher struct{ script, log string }

func newWatcher(dir, provider string) (watcher, error) {
	w := watcher{script: filepath.Join(dir, testbed.Program), log: filepath.Join(dir, "peaks")}
	self, err := os.Executable()
	quote := func(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s %s \"$@\"\n", quote(self), watchCommand, quote(w.log), quote(provider))
	return w, errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(w.script, []byte(script), 0o755))
}

// peakDuring returns the megabytes of the largest provider that the work starts.
func (w watcher) peakDuring(work func() error) (float64, error) {
	if err := errors.Join(os.WriteFile(w.log, nil, 0o644), work()); err != nil {
		return 0, err
	}
	log, err := os.ReadFile(w.log)
	var peak float64
	for field := range strings.FieldsSeq(string(log)) {
		bytes, parseErr := strconv.ParseFloat(field, 64)
		peak, err = max(peak, bytes/1e6), errors.Join(err, parseErr)
	}
	if peak == 0 {
		err = errors.Join(err, errors.New("no provider ran to its end"))
	}
	return peak, err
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
	_, err = fmt.Fprintln(file, peak)
	return errors.Join(err, file.Close())
}
