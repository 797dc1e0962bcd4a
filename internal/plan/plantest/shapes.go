package plantest

import (
	"fmt"
	"math"
	"strings"
)

// Users is a change of n users from count to for_each, in which every
// hundredth is deleted and every tenth edited.
func Users(n int) Plan {
	plan := Plan{Old: Instances{}, New: Instances{}, Over: map[string]string{"t.user": "var.users"}}
	for i := range n {
		name := fmt.Sprintf("user-%05d", i)
		user := Values{
			"name": name, "email": name + "@example.test", "size": i % 7,
			"tags":   Values{"team": fmt.Sprint("team-", i%20), "env": "prod"},
			"groups": []string{"staff", fmt.Sprint("floor-", i%5)},
		}
		plan.Old[fmt.Sprintf("t.user[%d]", i)] = user
		if i%10 == 5 {
			user = with(user, "note", "edited")
		}
		if i%100 != 1 {
			plan.New[fmt.Sprintf("t.user[%q]", name)] = user
		}
	}
	return plan
}

// A Shape is a kind of large plan for the benchmarks.
type Shape struct {
	Name string
	Size int
	Make func(instances int) Plan
}

// Shapes has an ordinary plan, and those that a simple search takes quadratic
// time over.
var Shapes = []Shape{
	{"users", 10_000, Users},
	{"secrets and scripts", 4000, secretsAndScripts},
	{"three-part keys", 50_000, threePartKeys},
	{"16 booleans", 10_000, booleans},
}

// secretsAndScripts deletes the first of n servers under count. Each has a 4 KB
// script, and their secrets have 400 different lengths.
func secretsAndScripts(n int) Plan {
	plan := Plan{Old: Instances{}, New: Instances{}, Sensitive: []string{"token"}}
	for i := range n {
		server := Values{
			"token": fmt.Sprint(i, strings.Repeat("s", 8+i%400)), "script": fmt.Sprint(strings.Repeat("echo hello\n", 372), i),
		}
		if plan.Old[fmt.Sprintf("t.server[%d]", i)] = server; i > 0 {
			plan.New[fmt.Sprintf("t.server[%d]", i-1)] = server
		}
	}
	return plan
}

// threePartKeys re-keys n grants, in none of which a single value is unique.
func threePartKeys(n int) Plan {
	plan := Plan{Old: Instances{}, New: Instances{}}
	side := int(math.Cbrt(float64(n))) + 1
	for i := range n {
		project := fmt.Sprint("project", i%side)
		role := fmt.Sprint("role", i/side%side)
		member := fmt.Sprint("member", i/side/side)
		grant := Values{"project": project, "role": role, "member": member}
		plan.Old[fmt.Sprintf("t.grant[%d]", i)] = grant
		plan.New[fmt.Sprintf(`t.grant["%s/%s/%s"]`, project, role, member)] = grant
	}
	return plan
}

// booleans re-keys n instances that differ only in 16 switches.
func booleans(n int) Plan {
	plan := Plan{Old: Instances{}, New: Instances{}}
	for i := range n {
		switches := Values{}
		for bit := range 16 {
			switches[fmt.Sprint("option", bit)] = i>>bit&1 == 1
		}
		plan.Old[fmt.Sprintf("t.policy[%d]", i)], plan.New[fmt.Sprintf(`t.policy["k%x"]`, i)] = switches, switches
	}
	return plan
}
