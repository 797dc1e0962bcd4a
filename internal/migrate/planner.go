// Package migrate carries out the commands check and migrate.
package migrate

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A Planner is where a command gets its plans.
type Planner struct {
	stack.Stack
	// File is a plan to read instead of planning, or "-" for Stdin.
	File  string
	Stdin io.Reader
	// Program is the CLI that the user chose, if any.
	Program string
}

// PlansItself reports whether plans come from running the CLI.
func (p *Planner) PlansItself() bool { return p.File == "" }

func (p *Planner) plan(ctx context.Context, task string) (*plan.Plan, error) {
	if p.PlansItself() {
		return p.Plan(ctx, task)
	}
	name := p.File
	if name == "-" {
		name = "standard input"
	}
	read, err := p.read(ctx)
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("Cannot use %s. %w", name, err)
	}
	return read, err
}

func (p *Planner) read(ctx context.Context) (*plan.Plan, error) {
	source := p.Stdin
	if p.File != "-" {
		file, err := os.Open(p.File)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > limit.PlanBytes {
			return nil, plan.ErrTooLarge
		}
		source = file
	}
	const enoughToTell = 1 << 16
	buffered := bufio.NewReaderSize(interruptible(ctx, source), enoughToTell)
	if start, _ := buffered.Peek(enoughToTell); !plan.IsSaved(start) {
		return tfcli.Interruptible(ctx, func() (*plan.Plan, error) { return plan.Read(buffered) })
	}
	p.Progress("Reading the plan with " + p.Name())
	return p.Show(ctx, buffered)
}

// interruptible returns a reader that gives up when the context is cancelled,
// which standard input does not.
func interruptible(ctx context.Context, source io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(tfcli.ErrInterrupted) })
	go func() {
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}

// dialect is that of the CLI that made a plan.
func (p *Planner) dialect(ctx context.Context, made *plan.Plan) config.Dialect {
	switch {
	case made.FromOpenTofu:
		return config.OpenTofu
	case made.FromTerraform:
		return config.Terraform
	case p.PlansItself() || p.Program != "":
		return p.Dialect(ctx)
	}
	return p.FolderDialect()
}

// Analyse is match.Analyse, but knows what fix can do, and stops when it is interrupted.
func Analyse(ctx context.Context, p *plan.Plan, options match.Options) (match.Report, error) {
	if options.Source != nil {
		options.CanFix = rewrite.CanConvert(options.Source)
	}
	return tfcli.Interruptible(ctx, func() (match.Report, error) { return match.Analyse(p, options) })
}
