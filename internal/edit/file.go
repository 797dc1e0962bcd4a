// Package edit changes users' files: by byte ranges, and several at once, all or
// nothing.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Change gives a file new content.
type Change struct {
	Path string
	// Before is what the file held when it was read, and nil if it did not exist. After
	// is nil to delete it.
	Before, After []byte
}

// Read returns a file's content, or nil if it does not exist.
func Read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// CheckWritable refuses a file that is marked read-only. Replacing it would
// succeed, since that needs only the folder, but would ignore the mark.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return message.Error(path+" is read-only.", "Make it writable, and run the command again.")
	}
	return nil
}

// Write makes one change atomically, unless somebody else has edited the file.
func (c Change) Write() error {
	if current, err := Read(c.Path); err != nil {
		return err
	} else if !same(current, c.Before) {
		return editedMeanwhile(c.Path)
	}
	if err := CheckWritable(c.Path); err != nil {
		return err
	}
	return replace(c.Path, c.After)
}

func editedMeanwhile(path string) error {
	return message.Error(path+" was edited while the command ran, so it was not overwritten.",
		"Look the file over, and run the command again.")
}

// replace gives a file its content, or removes it for nil. A link stays a link.
func replace(path string, content []byte) error {
	target, err := filepath.EvalSymlinks(path)
	existed := err == nil
	switch {
	case content == nil && !existed:
		return nil
	case content == nil:
		return os.Remove(path)
	case !existed:
		target = path
	}
	if err := atomic.WriteFile(target, bytes.NewReader(content)); err != nil {
		return fmt.Errorf("Cannot write %s: %w", path, err)
	}
	if existed {
		return nil
	}
	return os.Chmod(target, 0o644)
}

// Append returns a file's text with more after a blank line, in the file's own
// line ends.
func Append(original []byte, addition string) []byte {
	switch trailing := original[len(bytes.TrimRight(original, "\r\n")):]; {
	case len(original) == 0:
	case len(trailing) == 0:
		addition = "\n\n" + addition
	case bytes.Count(trailing, []byte("\n")) == 1:
		addition = "\n" + addition
	}
	return append(bytes.Clone(original), InLineEndsOf(original, addition)...)
}

// InLineEndsOf gives text the line ends that a file uses.
func InLineEndsOf(file []byte, text string) []byte {
	if !bytes.Contains(file, []byte("\r\n")) {
		return []byte(text)
	}
	return bytes.ReplaceAll(bytes.ReplaceAll([]byte(text), []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
}
