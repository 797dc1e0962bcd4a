package migrate

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/migrate/plantest"
)

func BenchmarkReadAndAnalyse(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		source := plantest.Users(n).JSON()
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				plan, err := Read(bytes.NewReader(source))
				if err != nil {
					b.Fatal(err)
				}
				if report, err := Analyse(plan, Options{}); err != nil || len(report[0].Moves) != n-n/100 {
					b.Fatalf("not every move was found: %v", err)
				}
			}
		})
	}
}
