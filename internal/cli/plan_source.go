package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

// zipMagic starts a saved plan.
const zipMagic = "PK\x03\x04"

// A planSource is where check and migrate get their plan.
type planSource struct {
	file, cli string
	planArgs  []string
}

func addPlanSource(cmd *cobra.Command) *planSource {
	s := &planSource{}
	cmd.Flags().StringVar(&s.file, "plan", "", "read `FILE` instead of planning: show -json output, a saved plan, or - for standard input")
	cmd.Flags().StringVar(&s.cli, "cli", "", "the `PATH` of terraform or tofu (default: whichever is installed)")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch s.planArgs = args; {
		case len(args) > 0 && cmd.ArgsLenAtDash() != 0:
			return message.Error(fmt.Sprintf("Unexpected argument %s.", message.Quote(args[0])), "Give a plan with --plan, and arguments for plan after --.")
		case len(args) > 0 && !s.plansItself():
			return message.Error("The arguments after -- are for plan, which does not run with --plan.", "Leave out one or the other.")
		case s.file == "" && cmd.Flags().Changed("plan"):
			return message.Error("--plan is empty.", "Give a file, or - for standard input.")
		}
		return nil
	}
	return s
}

func (s *planSource) plansItself() bool { return s.file == "" }

// load gets the plan, and meanwhile shows the task.
func (s *planSource) load(cmd *cobra.Command, task string) (*migrate.Plan, error) {
	ctx := cmd.Context()
	if s.plansItself() {
		t, err := findTerraform(s.cli)
		if err != nil {
			return nil, err
		}
		defer showProgress(cmd.ErrOrStderr(), task+" with "+filepath.Base(t.path))()
		return t.plan(ctx, s.planArgs)
	}
	defer showProgress(cmd.ErrOrStderr(), "Reading the plan")()
	name := s.file
	if name == "-" {
		name = "standard input"
	}
	plan, err := s.read(ctx, cmd.InOrStdin())
	if err != nil {
		return nil, fmt.Errorf("Cannot use %s. %w", name, err)
	}
	return plan, nil
}

func (s *planSource) read(ctx context.Context, source io.Reader) (*migrate.Plan, error) {
	if s.file != "-" {
		file, err := os.Open(s.file)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > limit.PlanBytes {
			return nil, migrate.ErrTooLarge
		}
		source = file
	}
	buffered := bufio.NewReader(interruptible(ctx, source))
	if start, _ := buffered.Peek(len(zipMagic)); string(start) != zipMagic {
		return migrate.Read(buffered)
	}
	t, err := findTerraform(s.cli)
	if err != nil {
		return nil, err
	}
	return t.withPlanFile(ctx, func(name string) error {
		saved, err := io.ReadAll(io.LimitReader(buffered, limit.PlanBytes))
		if err != nil {
			return err
		}
		return os.WriteFile(name, saved, 0o600)
	})
}

// interruptible returns a reader that gives up when the context is cancelled,
// which standard input does not.
func interruptible(ctx context.Context, source io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(errInterrupted) })
	go func() {
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}
