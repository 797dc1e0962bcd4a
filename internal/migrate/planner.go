// Package migrate carries out the commands that work from a plan. They plan,
// change files, plan again, and then keep the changes or restore the files.
package migrate

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A Planner is where a command gets its plans.
type Planner struct {
	// File is a plan to read instead of planning, or "-" for Stdin.
	File  string
	Stdin io.Reader
	// Program is the CLI that the user chose, if any, and Args are for its plan.
	Program string
	Args    []string
	// Progress is told of each slow step as it starts, and Notice of anything else
	// that is not part of the result.
	Progress, Notice func(string)

	found func() (tfcli.CLI, error)
}

// PlansItself reports whether plans come from running the CLI.
func (p *Planner) PlansItself() bool { return p.File == "" }

// cli finds the CLI only once, so that files which this run writes cannot change the
// choice.
func (p *Planner) cli() (tfcli.CLI, error) {
	if p.found == nil {
		p.found = sync.OnceValues(func() (tfcli.CLI, error) { return tfcli.Find(p.Program) })
	}
	return p.found()
}

// recover undoes what a run that was killed left half done.
func (p *Planner) recover() error {
	restored, err := edit.Recover()
	if len(restored) > 0 {
		p.Notice("An earlier run was killed before it finished. Restored " + message.List(restored) + ".")
	}
	return err
}

func (p *Planner) plan(ctx context.Context, task string, moreArgs ...string) (*plan.Plan, error) {
	if p.PlansItself() {
		cli, err := p.cli()
		if err != nil {
			return nil, err
		}
		p.Progress(task + " with " + cli.Name())
		return cli.Plan(ctx, slices.Concat(p.Args, moreArgs))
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
	cli, err := p.cli()
	if err != nil {
		return nil, err
	}
	p.Progress("Reading the plan with " + cli.Name())
	return cli.Show(ctx, buffered, p.Args)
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
	}
	if p.PlansItself() || p.Program != "" {
		if cli, err := p.cli(); err == nil {
			return cli.Dialect(ctx)
		}
	}
	return tfcli.FolderDialect()
}

func analyse(ctx context.Context, p *plan.Plan, options match.Options) (match.Report, error) {
	return tfcli.Interruptible(ctx, func() (match.Report, error) { return match.Analyse(p, options) })
}
