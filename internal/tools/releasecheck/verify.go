package main

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

const (
	sumsSuffix      = "SHA256SUMS"
	signatureSuffix = "SHA256SUMS.sig"
)

func checksum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// sums is what the checksum file must hold.
func (r release) sums() []byte {
	var lines []byte
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		if !strings.Contains(name, sumsSuffix) {
			lines = fmt.Appendf(lines, "%s  %s\n", checksum(r.files[name]), name)
		}
	}
	return lines
}

func (r release) verify(ctx context.Context, key signingKey) error {
	want := []string{r.name("manifest.json"), r.name(sumsSuffix), r.name(signatureSuffix)}
	for _, platform := range r.platforms {
		want = append(want, r.name(platform+".zip"))
	}
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(r.files)); !slices.Equal(got, want) {
		return fmt.Errorf("the files are %q, not %q", got, want)
	}
	if got := r.files[r.name(sumsSuffix)]; !bytes.Equal(got, r.sums()) {
		return fmt.Errorf("the checksums are\n%s\nnot\n%s", got, r.sums())
	}
	var manifest struct {
		Version  int
		Metadata struct {
			Protocols []string `json:"protocol_versions"`
		}
	}
	if json.Unmarshal(r.files[r.name("manifest.json")], &manifest) != nil ||
		manifest.Version != 1 || !slices.Equal(manifest.Metadata.Protocols, []string{"6.0"}) {
		return errors.New("the manifest does not declare version 1 and protocol 6.0")
	}
	if bytes.HasPrefix(r.files[r.name(signatureSuffix)], []byte("-----")) {
		return errors.New("the signature is armoured, not binary")
	}
	_, err := key.gpg(ctx, "--verify", filepath.Join(r.dist, r.name(signatureSuffix)),
		filepath.Join(r.dist, r.name(sumsSuffix)))
	for _, platform := range r.platforms {
		if fault := r.verifyBinary(ctx, platform); fault != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", platform, fault))
		}
	}
	return err
}

func (r release) verifyBinary(ctx context.Context, platform string) error {
	packed, name := r.files[r.name(platform+".zip")], testbed.Program+"_v"+r.version
	if strings.HasPrefix(platform, "windows") {
		name += ".exe"
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	binary, err := fs.ReadFile(archive, name)
	if err != nil {
		return err
	}
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return err
	}
	built := map[string]string{}
	for _, setting := range info.Settings {
		built[setting.Key] = setting.Value
	}
	if built["CGO_ENABLED"] != "0" || built["GOOS"]+"_"+built["GOARCH"] != platform {
		return fmt.Errorf("the binary is not a static one for this platform: %v", built)
	}
	if platform != testbed.Platform {
		return nil
	}
	path := filepath.Join(r.dist, name)
	if err := os.WriteFile(path, binary, 0o700); err != nil {
		return err
	}
	if out, err := exec.CommandContext(ctx, path, "--version").Output(); err != nil ||
		!strings.HasSuffix(string(out), " "+r.version+"\n") {
		return errors.Join(fmt.Errorf("--version prints %q", out), err)
	}
	return nil
}
