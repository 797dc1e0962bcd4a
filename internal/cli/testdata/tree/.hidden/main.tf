not hcl
