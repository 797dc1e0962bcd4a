package main

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// A registry serves one release over the provider registry protocol, on the
// loopback interface.
type registry struct{ *httptest.Server }

func newRegistry(r release, key signingKey) registry {
	type object = map[string]any
	mux := http.NewServeMux()
	serve := func(path string, content []byte) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	}
	serveJSON := func(path string, document object) {
		content, _ := json.Marshal(document) // Only strings, lists and maps.
		serve("/v1/providers/keyedtf/keyed/"+path, content)
	}
	for name, content := range r.files {
		serve("/files/"+name, content)
	}
	archive, protocols := r.name(testbed.Platform+".zip"), []string{"6.0"}
	serveJSON("versions", object{"versions": []object{
		{"version": r.version, "protocols": protocols, "platforms": []object{{"os": runtime.GOOS, "arch": runtime.GOARCH}}},
	}})
	serveJSON(fmt.Sprintf("%s/download/%s/%s", r.version, runtime.GOOS, runtime.GOARCH), object{
		"protocols": protocols, "os": runtime.GOOS, "arch": runtime.GOARCH,
		"filename": archive, "download_url": "/files/" + archive, "shasum": checksum(r.files[archive]),
		"shasums_url": "/files/" + r.name(sumsSuffix), "shasums_signature_url": "/files/" + r.name(signatureSuffix),
		"signing_keys": object{"gpg_public_keys": []object{{"key_id": key.id(), "ascii_armor": key.publicKey}}},
	})
	return registry{httptest.NewTLSServer(mux)}
}

// settings makes a CLI ask this server, and no other, for the public registries'
// providers.
func (s registry) settings() string {
	var b strings.Builder
	for _, host := range testbed.Registries {
		fmt.Fprintf(&b, "host %q {\n  services = {\n    \"providers.v1\" = \"%s/v1/providers/\"\n  }\n}\n", host, s.URL)
	}
	return b.String() + "provider_installation {\n  direct {}\n}\n"
}

func (s registry) certificate() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
}
