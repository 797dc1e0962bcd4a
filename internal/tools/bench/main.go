//go:build unix

// Command bench times real plans that use the provider beside plans that do
// not, and prints the ratios of their medians with the provider's peak memory and
// CPU time.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func main() {
	var err error
	if len(os.Args) > 1 && os.Args[1] == watchCommand {
		err = watch(os.Args[2], os.Args[3:])
	} else {
		rounds := flag.Int("rounds", 5, "how many times to run each side")
		only := flag.String("only", "", "run only the rows whose names hold this text")
		flag.Parse()
		err = run(context.Background(), max(1, *rounds), *only)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, rounds int, only string) error {
	l, err := newLab(ctx)
	if err != nil {
		return err
	}
	version, err := testbed.Workspace{Bed: l.timed, Dir: l.dir}.Run(ctx, "version")
	if err != nil {
		return err
	}
	version, _, _ = strings.Cut(version, "\n")
	fmt.Printf("%s, medians of %d runs.\n\n", version, rounds)
	fmt.Println("| Work | Baseline | Time | Baseline's | Ratio | Target | Peak memory | Our CPU time |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|")
	for _, c := range comparisons() {
		if !strings.Contains(c.name, only) {
			continue
		}
		ours, baseline, err := l.compare(ctx, c, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Println(row(c, ours, baseline))
	}
	return nil
}

func row(c comparison, ours, baseline measurement) string {
	ratio := ours.seconds / baseline.seconds
	var target, memory, cpu string
	if usesProduct(c.ours) {
		memory, cpu = fmt.Sprintf("%.0f MB", ours.megabytes), fmt.Sprintf("%.2f s", ours.cpuSeconds)
	}
	if usesProduct(c.ours) && c.target != noTarget {
		target = fmt.Sprintf("%gx", c.target)
		if ratio > c.target {
			target += ", missed"
		}
	}
	if usesProduct(c.baseline) {
		memory += fmt.Sprintf(" (%.1fx of %.0f MB)", ours.megabytes/baseline.megabytes, baseline.megabytes)
		cpu += fmt.Sprintf(" (%.1fx of %.2f s)", ours.cpuSeconds/baseline.cpuSeconds, baseline.cpuSeconds)
	}
	return fmt.Sprintf("| %s | %s | %.2f s | %.2f s | %.2fx | %s | %s | %s |",
		c.name, c.against, ours.seconds, baseline.seconds, ratio, target, memory, cpu)
}
