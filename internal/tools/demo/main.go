// Command demo deletes the middle of three users under count, under for_each
// keyed by index and under keyed_set, and prints what a real plan does to each. It then
// has fix rewrite the count example, and deletes the middle user again.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	cli, err := testbed.ObtainCLI(ctx)
	if err != nil {
		return err
	}
	dir, err := testbed.Scratch(ctx, "demo")
	if err != nil {
		return err
	}
	bed, err := testbed.New(ctx, cli, dir)
	if err != nil {
		return err
	}
	w, err := bed.Example(ctx, "safe-deletion", filepath.Join(dir, "example"))
	if err != nil {
		return err
	}
	if _, err := w.Run(ctx, "init"); err != nil {
		return err
	}
	plan, err := w.PlanDeletion(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("Applied alice, bob and carol, then deleted bob from the list. %s plans:\n\n", filepath.Base(cli))
	if err := printOutcomes(plan); err != nil {
		return err
	}
	return showFix(ctx, bed, filepath.Join(dir, "fix"))
}

func showFix(ctx context.Context, bed testbed.Bed, dir string) error {
	w, err := bed.Example(ctx, "fix/before", dir)
	if err != nil {
		return err
	}
	if _, err := w.Run(ctx, "apply", "-auto-approve"); err != nil {
		return err
	}
	fmt.Printf("\nThe way out of count, with the same three users applied:\n\n$ %s fix\n", testbed.Program)
	fix := exec.CommandContext(ctx, bed.Provider, "fix", "--cli", bed.CLI)
	fix.Dir, fix.Env, fix.Stdout, fix.Stderr = dir, bed.Env, os.Stdout, os.Stderr
	if err := fix.Run(); err != nil {
		return err
	}
	rewritten, err := os.ReadFile(filepath.Join(dir, "main.tf"))
	if err != nil {
		return err
	}
	fmt.Printf("\n$ cat main.tf\n%s\nApplied that, then deleted bob again. %s plans:\n\n",
		rewritten, filepath.Base(bed.CLI))
	plan, err := w.PlanDeletion(ctx)
	if err != nil {
		return err
	}
	actions := testbed.ActionsOf(plan)
	for _, change := range plan.ResourceChanges {
		fmt.Printf("%-9s %s\n", actions[change.Address], change.Address)
	}
	return nil
}

func printOutcomes(plan *tfjson.Plan) error {
	actions := testbed.ActionsOf(plan)
	// outcomes is by resource, then by the user that an instance holds now.
	outcomes, lost := map[string]map[string]string{}, map[string]int{}
	for _, change := range plan.ResourceChanges {
		outcome := string(actions[change.Address])
		if actions[change.Address] == testbed.Replace {
			outcome += " with " + user(change.Change.After)
		}
		if actions[change.Address] != testbed.Keep {
			lost[change.Name]++
		}
		if outcomes[change.Name] == nil {
			outcomes[change.Name] = map[string]string{}
		}
		outcomes[change.Name][user(change.Change.Before)] = outcome
	}
	lines := []string{"\tcount\tfor_each by index\tkeyed_set"}
	for _, name := range []string{"alice", "bob", "carol"} {
		lines = append(lines,
			strings.Join([]string{name, outcomes["count"][name], outcomes["index"][name], outcomes["keyed"][name]}, "\t"))
	}
	lines = append(lines, fmt.Sprintf("users destroyed\t%d\t%d\t%d\n", lost["count"], lost["index"], lost["keyed"]))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	if _, err := fmt.Fprint(table, strings.Join(lines, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func user(values any) string {
	attributes, _ := values.(map[string]any)
	return fmt.Sprint(attributes["triggers_replace"])
}
