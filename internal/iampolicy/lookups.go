package iampolicy

import (
	"slices"
	"strconv"

	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// Lookups allows the calls that fetch a template's values from outside. A delete makes none.
func Lookups(outside []template.Outside, operations []schema.Operation) Statement {
	byKind := map[template.QueryKind][]string{
		template.Zones:           {"ec2:DescribeAvailabilityZones", "ec2:DescribeSubnets"},
		template.SSMParameter:    {"ssm:GetParameter"},
		template.SecureParameter: {"ssm:GetParameter"},
		template.Secret:          {"secretsmanager:GetSecretValue"},
		template.Export:          {"cloudformation:ListExports"},
		template.StackOutput:     {"cloudformation:DescribeStacks"},
	}
	var actions []string
	for _, uses := range outside {
		for _, kind := range uses.Kinds {
			actions = append(actions, byKind[kind]...)
		}
		if uses.AssumesRole {
			actions = append(actions, "sts:AssumeRole")
		}
	}
	if !slices.ContainsFunc(operations, func(op schema.Operation) bool { return op != schema.Delete }) {
		actions = nil
	}
	return Allow("Lookups", actions...)
}

// Import allows the reading of the nth imported record, which is in S3.
func Import(n int, bucket, key string) []Statement {
	statements := Record(bucket, key, []schema.Operation{schema.Read})
	for i := range statements {
		statements[i].Sid = "Import" + strconv.Itoa(n) + statements[i].Sid
	}
	return statements
}
