package cli_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

var modules = flag.Uint64("modules", 8, "how many generated modules the rewrite is tried on")

// Every shape here is valid for every input below. RESOURCE is an earlier block.
var (
	// Each size comes with lookups that are in range for it.
	sizeShapes = []struct {
		size    string
		lookups []string
	}{
		{"length(var.a)", []string{"var.a[count.index]", "local.upper[count.index]", "element(var.a, count.index)"}},
		{"local.a_count", []string{"var.a[count.index]"}},
		{"length(var.b)", []string{"var.b[count.index].name", `lookup(var.b[count.index], "size", 0)`}},
		{"var.n", []string{"try(var.a[count.index], null)"}},
		{"max(length(var.a), length(var.b))", []string{`element(concat(var.a, [""]), count.index)`}},
		{"var.shared ? 1 : length(var.a)", []string{"try(var.a[var.shared ? 0 : count.index], null)"}},
		{"length(var.a) + length(var.b)", []string{"concat(var.a, var.b[*].name)[count.index]"}},
		{"length(var.a) * length(var.b)",
			[]string{"[var.a[count.index % length(var.a)], var.b[floor(count.index / length(var.a))].name]"}},
		{"length(var.m)", []string{"keys(var.m)[count.index]", "var.m[keys(var.m)[count.index]]"}},
		{"var.maybe == null ? 0 : length(var.maybe)", []string{"var.maybe[count.index]"}},
		{
			"length(RESOURCE)", []string{"RESOURCE[count.index].input",
				"element(RESOURCE[*].input, count.index)", "RESOURCE.*.input[count.index]"},
		},
	}
	conditionShapes = []string{"SIZE", "SIZE", "var.on ? (SIZE) : 0",
		"(SIZE) * (var.on ? 1 : 0)", "!var.shared ? 0 : (SIZE)", "length(RESOURCE) > 1 ? (SIZE) : 0"}
	valueShapes = []string{
		`"node-${count.index + 1}"`, `cidrsubnet("10.0.0.0/8", 8, count.index)`,
		"{ priority = 100 + count.index }", "count.index == 0",
		"try(var.b[count.index].size, 0)", `element(concat(var.a, ["z"]), count.index)`,
		"try(RESOURCE[count.index].input, null)",
		"try(element(RESOURCE[*].input, count.index), null)", "length(RESOURCE)", `"constant"`,
	}
	outputShapes = []string{
		"RESOURCE[*].input", "RESOURCE.*.input", "try(RESOURCE[0].input, null)", "try(RESOURCE[var.n].input, null)",
		"{ for i, x in RESOURCE : i => x.input }", `"%{for x in RESOURCE}${jsonencode(x.input)}%{endfor}"`,
	}
	inputShapes = map[string][]string{
		"a": {`[]`, `["x"]`, `["x", "x", "y"]`, `["l", "k", "j", "i", "h", "g", "f", "e", "d", "c", "b"]`},
		"b": {`[]`, `[{ name = "p", size = 1 }, { name = "q", size = 1 }]`,
			`[{ name = "p", size = 2 }, { name = "p", size = 2 }]`},
		"m":     {`{}`, `{ z = 1, y = 1 }`},
		"maybe": {`null`, `[]`, `["s", "t"]`},
		"n":     {"0", "1", "3"}, "on": {"true", "true", "false"}, "shared": {"true", "false"},
	}
)

const generatedInputs = `variable "a" { type = list(string) }
variable "b" { type = list(object({ name = string, size = number })) }
variable "m" { type = map(number) }
variable "maybe" { type = list(string) }
variable "n" { type = number }
variable "on" { type = bool }
variable "shared" { type = bool }
locals {
  a_count = length(var.a)
  upper   = [for x in var.a : upper(x)]
}
resource "terraform_data" "r0" {
  count = length(var.a)
  input = var.a[count.index]
}
`

func generateModule(r *rand.Rand) string {
	pick := func(choices []string) string { return choices[r.IntN(len(choices))] }
	source, outputs := generatedInputs, ""
	for i := 1; i <= 6; i++ {
		shape := sizeShapes[r.IntN(len(sizeShapes))]
		values := []string{pick(valueShapes)}
		if r.IntN(4) > 0 {
			values = append(values, pick(shape.lookups))
		}
		block := fmt.Sprintf("resource \"terraform_data\" \"r%d\" {\n  count = %s\n  input = [%s]\n}\n",
			i, strings.Replace(pick(conditionShapes), "SIZE", shape.size, 1), strings.Join(values, ", "))
		source += strings.ReplaceAll(block, "RESOURCE", fmt.Sprint("terraform_data.r", r.IntN(i)))
		outputs += strings.ReplaceAll(pick(outputShapes), "RESOURCE", fmt.Sprint("terraform_data.r", i)) + ",\n"
	}
	return source + "output \"all\" {\n  value = [\n" + outputs + "]\n}\n"
}

func generateCallers(r *rand.Rand) string {
	var root strings.Builder
	for i := range 5 {
		fmt.Fprintf(&root, "output \"c%d\" { value = module.c%[1]d.all }\nmodule \"c%[1]d\" {\n  source = \"./m\"\n", i)
		for _, name := range []string{"a", "b", "m", "maybe", "n", "on", "shared"} {
			fmt.Fprintf(&root, "  %s = %s\n", name, inputShapes[name][r.IntN(len(inputShapes[name]))])
		}
		root.WriteString("}\n")
	}
	return root.String()
}

var numberKey = regexp.MustCompile(`\["(\d+)"]`)

// planned returns each real object's values, and each output with its type.
func planned(w *acctest.Workspace) map[string]any {
	plan, all := w.Plan().JSON, map[string]any{}
	for _, change := range plan.ResourceChanges {
		if change.Type == "terraform_data" {
			all[numberKey.ReplaceAllString(change.Address, "[$1]")] = []any{change.Change.After, change.Change.AfterUnknown}
		}
	}
	for name, output := range plan.PlannedValues.Outputs {
		all[name] = []any{output.Value, output.Type.GoString()}
	}
	return all
}

// The comparison is the test's own: fix runs no plan here.
func TestAccARewritePlansWhatTheOriginalDid(t *testing.T) {
	t.Parallel()
	for seed := range *modules {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if seed >= 2 {
				acctest.AnyCLI(t)
			}
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 1))
			w := acctest.Bare(t).File("m/main.tf", generateModule(r)).Config(generateCallers(r))
			original := planned(w)
			fix := exec.CommandContext(t.Context(), w.Provider, "fix", "--no-plan", "--up-to", "1")
			fix.Dir = w.Dir
			if out, err := fix.CombinedOutput(); err != nil &&
				!strings.Contains(string(out), "nothing that tells its items apart") {
				t.Fatalf("%v\n%s\n%s", err, out, w.Read("m/main.tf"))
			}
			w.InitWith()
			if diff := cmp.Diff(original, planned(w)); diff != "" || !strings.Contains(w.Read("m/main.tf"), "for_each") {
				t.Errorf("-original +rewritten:\n%s\n%s", diff, w.Read("m/main.tf"))
			}
		})
	}
}
