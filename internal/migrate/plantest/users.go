package plantest

import "fmt"

// Users is a change of n users from count to for_each, in which every
// hundredth is deleted and every tenth edited.
func Users(n int) Plan {
	plan := Plan{Old: Instances{}, New: Instances{}, Over: map[string]string{"t.user": "var.users"}}
	for i := range n {
		name := fmt.Sprintf("user-%05d", i)
		user := Values{
			"name": name, "email": name + "@example.test", "size": i % 7,
			"tags": Values{"team": fmt.Sprint("team-", i%20), "env": "prod"}, "groups": []string{"staff", fmt.Sprint("floor-", i%5)},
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
