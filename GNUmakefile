PROGRAM := terraform-provider-keyed
# Installed under this version. A release takes its version from the tag.
VERSION ?= 0.1.0
PLATFORM = $(shell go env GOOS)_$(shell go env GOARCH)
PLUGINS ?= $(HOME)/.terraform.d/plugins
OBTAIN := go run ./internal/tools/obtain
DOCS ?= docs
PACKAGES ?= ./...
ROUNDS ?= 3

# Runs tfplugindocs, which needs terraform, and shows its log only if it fails.
tfplugindocs = cli=$$($(OBTAIN) terraform) && \
	log=$$(PATH="$$(dirname "$$cli"):$$PATH" CHECKPOINT_DISABLE=1 go tool tfplugindocs $(1) --provider-name keyed 2>&1) || \
	{ echo "$$log"; exit 1; }

.PHONY: build install demo test test-real lint docs docs-check bench release-check

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o $(PROGRAM) .

install: build
	@set -e; for host in registry.terraform.io registry.opentofu.org; do \
		folder="$(PLUGINS)/$$host/keyedtf/keyed/$(VERSION)/$(PLATFORM)"; \
		mkdir -p "$$folder"; \
		install $(PROGRAM) "$$folder/$(PROGRAM)_v$(VERSION)"; \
		echo "Installed in $$folder"; \
	done

demo:
	@go run ./internal/tools/demo

# TF_ACC_TERRAFORM_PATH chooses the CLI; RUN and PACKAGES choose the tests; FLAGS go to go test.
test:
	cli=$$($(OBTAIN)) && TF_ACC=1 TF_ACC_TERRAFORM_PATH="$$cli" go test -count=1 -timeout 30m $(FLAGS) -run '$(RUN)' $(PACKAGES)

# The tests that use other providers and tools. They need micromamba, and run moto on loopback.
test-real:
	$(MAKE) test RUN='^TestReal' GOFLAGS=-tags=realproviders PACKAGES='./internal/cli ./internal/provider'

lint:
	@unformatted=$$(gofmt -l main.go internal examples); test -z "$$unformatted" || { echo "Run gofmt on: $$unformatted"; exit 1; }
	go vet -tags realproviders ./...
	linter=$$($(OBTAIN) golangci-lint 2.12.2) && "$$linter" run ./...
	linter=$$($(OBTAIN) actionlint 1.7.12) && "$$linter" .github/workflows/*.yml

# On the newest CLIs that are tested. ONLY chooses rows by a part of their name.
bench:
	@set -e; for release in 'terraform 1.15.5' 'opentofu 1.11.5'; do \
		cli=$$($(OBTAIN) $$release); \
		TF_ACC_TERRAFORM_PATH="$$cli" go run ./internal/tools/bench -only '$(ONLY)' -rounds $(ROUNDS); \
		echo; \
	done
	go test -run '^$$' -bench . -benchmem ./internal/keys ./internal/ledger ./internal/match ./internal/provider

# With ALL=1, every platform is built.
release-check:
	go run ./internal/tools/releasecheck $(if $(ALL),-all)

docs:
	@$(call tfplugindocs,generate --rendered-website-dir $(DOCS))
	rm $(DOCS)/functions/set.md # See templates/functions/set.md.tmpl.

docs-check:
	rm -rf .scratch/docs
	$(MAKE) docs DOCS=.scratch/docs
	@diff -ru docs .scratch/docs || { echo "docs/ is out of date: run make docs"; exit 1; }
	@$(call tfplugindocs,validate)
