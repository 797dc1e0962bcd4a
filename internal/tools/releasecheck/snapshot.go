package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"gopkg.in/yaml.v3"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// A release is the files that would be attached to a tag.
type release struct {
	version   string
	platforms []string
	dist      string
	files     map[string][]byte
}

// name returns the name that the registries expect of one of the files.
func (r release) name(suffix string) string { return testbed.Program + "_" + r.version + "_" + suffix }

func buildSnapshot(ctx context.Context, dir string, key signingKey, everyPlatform bool) (release, error) {
	r := release{dist: filepath.Join(dir, "dist"), files: map[string][]byte{}, platforms: []string{testbed.Platform}}
	if everyPlatform {
		r.platforms = nil
		for _, system := range []string{"darwin", "freebsd", "linux", "windows"} {
			r.platforms = append(r.platforms, system+"_amd64", system+"_arm64")
		}
	}
	root, rootErr := testbed.Root(ctx)
	goreleaser, err := testbed.ObtainTool(ctx, "goreleaser", "2.11.2")
	if err := errors.Join(rootErr, err); err != nil {
		return r, err
	}
	settings := filepath.Join(dir, "goreleaser.yml")
	if err := adaptSettings(filepath.Join(root, ".goreleaser.yml"), settings, r.dist, everyPlatform); err != nil {
		return r, err
	}
	env := []string{"GNUPGHOME=" + key.home, "GPG_FINGERPRINT=" + key.fingerprint}
	if err := testbed.Run(ctx, root, env, goreleaser, "release", "--snapshot", "--config", settings); err != nil {
		return r, err
	}
	err = r.collect(root)
	return r, err
}

// adaptSettings copies the real settings with another output folder, and with
// one platform, for which goreleaser's release has no flag.
func adaptSettings(from, to, dist string, everyPlatform bool) error {
	source, err := os.ReadFile(from)
	var settings struct {
		Builds []map[string]any `yaml:"builds"`
		Dist   string           `yaml:"dist"`
		Rest   map[string]any   `yaml:",inline"`
	}
	if err := errors.Join(err, yaml.Unmarshal(source, &settings)); err != nil {
		return err
	}
	settings.Dist = dist
	for _, build := range settings.Builds {
		if !everyPlatform {
			build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
		}
	}
	adapted, err := yaml.Marshal(settings)
	return errors.Join(err, os.WriteFile(to, adapted, 0o600))
}

// collect reads what goreleaser would upload. It leaves the manifest where it
// is until then, so that is read from the checkout.
func (r *release) collect(root string) error {
	var metadata struct{ Version string }
	var artifacts []struct{ Name, Type string }
	if err := errors.Join(readJSON(filepath.Join(r.dist, "metadata.json"), &metadata),
		readJSON(filepath.Join(r.dist, "artifacts.json"), &artifacts)); err != nil {
		return err
	}
	r.version = metadata.Version
	paths := map[string]string{r.name("manifest.json"): filepath.Join(root, "terraform-registry-manifest.json")}
	for _, a := range artifacts {
		if a.Type != "Binary" && a.Type != "Metadata" {
			paths[a.Name] = filepath.Join(r.dist, a.Name)
		}
	}
	for name, path := range paths {
		var err error
		if r.files[name], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	return nil
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}
