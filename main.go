// Command ccctl manages any AWS resource through the Cloud Control API.
package main

import (
	"os"

	"ccctl/cmd"
)

//go:generate go run ./internal/gendocs

func main() { os.Exit(cmd.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
