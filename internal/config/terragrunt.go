package config

// TerragruntFile makes a folder a Terragrunt unit.
const TerragruntFile = "terragrunt.hcl"

// TerragruntSource returns terraform.source in one of Terragrunt's files, both as a value and
// as it is written. The value is empty if it is computed.
func TerragruntSource(path string) (source, text string) {
	file := ReadFile(path)
	file.parse()
	for _, b := range file.Body.Blocks {
		if given, ok := b.Body.Attributes["source"]; ok && b.Type == "terraform" {
			return LiteralString(given.Expr), string(given.Expr.Range().SliceBytes(file.Source))
		}
	}
	return "", ""
}
