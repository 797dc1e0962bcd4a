package match

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

func BenchmarkReadAndAnalyse(b *testing.B) {
	for _, shape := range plantest.Shapes {
		for _, n := range []int{shape.Size / 10, shape.Size} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, n), func(b *testing.B) {
				source := shape.Make(n).JSON()
				b.ReportAllocs()
				for b.Loop() {
					if report, err := analyse(source, Options{}); err != nil || len(report[0].Moves)+report[0].Unsettled() < n*9/10 {
						b.Fatalf("most instances have no verdict: %v", err)
					}
				}
			})
		}
	}
}
